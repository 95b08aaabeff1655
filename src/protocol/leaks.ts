/** The first piece of a model's native tool-call syntax in text that its server should have parsed. */
export function findLeak(text: string): string | undefined {
  return nativeTokens
    .map((token) => ({ token, index: text.indexOf(token) }))
    .filter(({ index }) => index >= 0)
    .sort((one, other) => one.index - other.index)[0]?.token;
}

const nativeTokens = [
  '<tool_call>',
  '<function=',
  '[TOOL_CALLS]',
  '<|channel|>',
  'to=functions.',
  '<|START_ACTION|>',
  '<|tool_call>',
  '<|tool_call|>',
  '<|python_tag|>',
];
