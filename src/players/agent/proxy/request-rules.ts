import type { WireApi } from '../../model/entry.js';

// These are allowlists, because providers keep adding features that cost more than the tokens of one reply.

const COMMON_FIELDS = 'tools tool_choice temperature top_p';

/** The fields of a request that are sent on. Others, such as `service_tier` and `fallbacks`, are dropped. */
export const FORWARDED_FIELDS: Record<WireApi, Set<string>> = {
  anthropic: words(
    COMMON_FIELDS,
    'messages system top_k stop_sequences thinking output_config output_format cache_control',
  ),
  responses: words(COMMON_FIELDS, 'input instructions reasoning text parallel_tool_calls prompt_cache_key truncation'),
  chat: words(
    COMMON_FIELDS,
    'messages parallel_tool_calls response_format stop seed frequency_penalty presence_penalty top_k min_p',
    'reasoning reasoning_effort thinking verbosity chat_template_kwargs prompt_cache_key',
  ),
};

/** Dropping one of these would change what the request means, so it is refused. */
export const REFUSED_FIELDS = words('previous_response_id conversation prompt background thread container functions');

/** Tools that the agent runs itself. The provider runs any other kind, bills it, and would give the agent a network. */
export const CLIENT_TOOL = /^(function|custom|namespace|local_shell|apply_patch|(bash|text_editor|memory)_\d+)$/;

/** Content that is billed as text. An image or a file can cost far more tokens than it has bytes. */
export const TEXT_CONTENT = words(
  'text input_text output_text refusal message thinking redacted_thinking reasoning reasoning_text',
  'tool_use tool_result tool_reference additional_tools tool_search_call tool_search_output',
  ...['function', 'custom_tool', 'local_shell', 'apply_patch'].map((kind) => `${kind}_call ${kind}_call_output`),
);

/** Anthropic's betas that change the price or the way of authenticating. The rest need a field to take effect. */
export const DROPPED_BETA = /^(context-1m|oauth|fast-mode)/;

function words(...lines: string[]): Set<string> {
  return new Set(lines.join(' ').split(' '));
}
