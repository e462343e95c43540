# yaml-language-server: $schema=<schemas>/journeys.config.schema.json
# The words that your Journeys share. Uncomment what you need.
version: 1

tiers: [smoke, release, regression]
# id: { prefix: JRN, width: 4 }
#
# pages: # "Go to the invoices page"
#   invoices: /invoices
#
# flows: # reusable steps; `implement` adds those for "Log in" and "Log out" by itself
#   cart.empty: # "Run cart.empty"
#     - Go to /cart
#     - Click the "Empty cart" button
#
# actors:
#   admin: { login: once }
#
# glossary:
#   synonyms:
#     "authenticate": auth.login
#   labelAliases:
#     "Submit": ["Save", "Continue"]
