import { looseForm } from './name.js';
import type { Requirement } from './requirement.js';

interface Block {
  heading: string;
  /** Empty, or from the end of the heading's line on. */
  body: string;
  isRemoved: boolean;
}

function blockOf({ markdown }: Requirement): Block {
  const [heading = ''] = markdown.split('\n', 1);
  return { heading, body: markdown.slice(heading.length), isRemoved: false };
}

/** The requirements of a spec while deltas are applied. No step takes longer as the spec grows. */
export class Draft {
  readonly #order: Block[] = [];
  readonly #blocks = new Map<string, Block>();
  readonly #namesByLooseForm = new Map<string, Set<string>>();

  constructor(requirements: readonly Requirement[]) {
    for (const requirement of requirements) this.#order.push(this.#store(requirement));
  }

  has(name: string): boolean {
    return this.#blocks.has(name);
  }

  markdownOf(name: string): string | undefined {
    const block = this.#blocks.get(name);
    return block && block.heading + block.body;
  }

  /** A name here that differs from an absent one only in case or spacing. */
  nearMissOf(name: string, except?: string): string | null {
    for (const other of this.#namesByLooseForm.get(looseForm(name)) ?? []) {
      if (other !== except) return other;
    }
    return null;
  }

  /** Replaces the block of that name, or else appends one. */
  put(requirement: Requirement): void {
    const isNew = !this.has(requirement.name);
    const block = this.#store(requirement);
    if (isNew) this.#order.push(block);
  }

  remove(name: string): void {
    const block = this.#take(name);
    if (block) block.isRemoved = true;
  }

  rename(name: string, to: string): void {
    const block = this.#take(name);
    if (block) this.#file(to, block).heading = `### Requirement: ${to}`;
  }

  blocks(): string[] {
    return this.#order
      .filter(({ isRemoved }) => !isRemoved)
      .map(({ heading, body }) => heading + body);
  }

  #store(requirement: Requirement): Block {
    const present = this.#blocks.get(requirement.name);
    const block = blockOf(requirement);
    return present ? Object.assign(present, block) : this.#file(requirement.name, block);
  }

  #file(name: string, block: Block): Block {
    const form = looseForm(name);
    this.#namesByLooseForm.set(
      form,
      (this.#namesByLooseForm.get(form) ?? new Set<string>()).add(name),
    );
    this.#blocks.set(name, block);
    return block;
  }

  #take(name: string): Block | undefined {
    const block = this.#blocks.get(name);
    this.#blocks.delete(name);
    this.#namesByLooseForm.get(looseForm(name))?.delete(name);
    return block;
  }
}
