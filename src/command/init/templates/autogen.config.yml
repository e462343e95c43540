# yaml-language-server: $schema=<schemas>/autogen.config.schema.json
# Every key is optional. With the schema above, an editor lists the others.
version: 1

paths:
  # Specs go in its `journeys` folder, and page objects in its `modules` folder.
  <paths>

naming:
  journeyTestFile: <specName>

selectorPolicy:
  # Must match the Playwright config.
  testIdAttribute: <testIdAttribute>
  prefer: [role, label, placeholder, text, testId, cssLastResort]

validation:
  eslint:
    enabled: <eslint>

heal:
  enabled: true
  maxAttempts: 3
