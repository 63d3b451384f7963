# A migration or a policy can break a guardfile that the commit leaves alone, and so can deleting one, which no `files`
# pattern sees. So the hook checks every guardfile on every commit.
- id: guardc
  name: guardc check
  description: Check every guardfile against its policy and schema. Needs guardc on PATH.
  entry: guardc check
  language: system
  pass_filenames: false
  always_run: true
