- id: gfxgen-check
  name: gfxgen headers are up to date
  description: Fails when vendored headers differ from what gfxgen.yaml, or the hook's args, would generate.
  entry: gfxgen generate --check
  language: python
  pass_filenames: false
  always_run: true
