/** Hides what may be a pasted API key, so that a message about a mistake does not put the key in a log. */
export function maskKeyLike(text: string): string {
  return text.replace(/[\w-]{16,}/g, (word) => (looksLikeKey(word) ? '[hidden: it looks like a key]' : word));
}

/** Names are words joined by - or _. A key has a known prefix, or a long unbroken run with digits or capitals. */
function looksLikeKey(word: string): boolean {
  return /^(sk-|hf_|gsk_|xai-)/.test(word) || word.split(/[-_]/).some((run) => run.length >= 16 && /[\dA-Z]/.test(run));
}
