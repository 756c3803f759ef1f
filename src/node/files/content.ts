import { isUtf8 } from 'node:buffer';
import { err, ok } from 'neverthrow';
import type { FileText } from '../../format/file-text.js';
import type { FileResult } from '../../format/folder.js';
import { holdsFrontmatter } from '../../format/frontmatter.js';
import { inFile, messageOf, type FileCode, type Problem } from '../../problem/problem.js';

export function unreadable(file: string, cause: unknown): Problem<FileCode> {
  return inFile(file, { code: 'file-unreadable', message: `Cannot be read: ${messageOf(cause)}.` });
}

/** For a listing that goes on past a bad file. A missing file is empty. */
export function textOrProblem(read: FileResult<string | null>): FileText {
  return read.isOk() ? (read.value ?? '') : read.error;
}

/** Whether a log's last row breaks off inside a character. That line is then bad, and the others read. */
function isTornRow(bytes: Buffer): boolean {
  const start = bytes.findLastIndex((byte, index) => byte >= 0xc0 || index < bytes.length - 3);
  const isLead = (bytes[start] ?? 0) >= 0xc2 && bytes.subarray(start).every((byte) => byte >= 0x80);
  return isLead && bytes[bytes.lastIndexOf('\n') + 1] === 0x7b && isUtf8(bytes.subarray(0, start));
}

export function decode(file: string, bytes: Buffer, length = bytes.length): FileResult<string> {
  const message = 'The file is not UTF-8. Save it as UTF-8.';
  return isUtf8(bytes) || (file.endsWith('.jsonl') && isTornRow(bytes))
    ? ok(bytes.toString('utf8', 0, length))
    : err(inFile(file, { code: 'file-not-utf8', message }));
}

/** A Markdown file, at least to the end of its frontmatter. A board needs no more, and the body is most of it. */
export function decodeHead(file: string, bytes: Buffer): FileResult<string> {
  const likelyEnd = bytes.indexOf(0x0a, bytes.indexOf('\n---') + 1) + 1;
  return decode(file, bytes, likelyEnd).map((start) =>
    holdsFrontmatter(start) ? start : bytes.toString(),
  );
}
