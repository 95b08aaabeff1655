/** Keeps both ends, since a command's error tends to come last. `file` is where the receipts have the whole text. */
export function excerpt(text: string, most: number, file: string): string {
  if (text.length <= most) return text.trimEnd();
  const [head, tail] = [text.slice(0, most / 2), text.slice(-most / 2)].map((part) => part.toWellFormed());
  return `${head}\n[… ${(text.length - most).toLocaleString('en-US')} more characters are in ${file} …]\n${tail?.trimEnd()}`;
}
