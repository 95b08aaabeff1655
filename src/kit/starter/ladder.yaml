# yaml-language-server: $schema=schemas/ladder.schema.json
packs: [.]
scenarios: [own]
# These two are scripts, and cost nothing. Add a model such as anthropic/claude-haiku-4-5.
models: [script/reference, script/idle]
scaffolds: [text]
