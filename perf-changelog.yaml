# yaml-language-server: $schema=schemas/changelog.json

- config-keys:
    - toy-*
  description:
    - Add the example configs.
  pr-link: XXX
