# yaml-language-server: $schema=<schemas>/journeys.config.schema.json
# The words that your Journeys share. Uncomment what you need.
version: 1

tiers: [smoke, release, regression]
# id: { prefix: JRN, width: 4 }
#
# pages: # "Go to the invoices page"
#   invoices: /invoices
#
# flows: # reusable steps; "Log in" runs auth.login
#   auth.login:
#     - Go to /login
#     - Enter "{{actor.username}}" in the Username field
#     - Enter "{{actor.password}}" in the Password field
#     - Click the "Log in" button
#
# actors:
#   admin: { login: once }
#
# glossary:
#   synonyms:
#     "authenticate": auth.login
#   labelAliases:
#     "Submit": ["Save", "Continue"]
