interface Visit<Node> {
  readonly node: Node;
  readonly index: number;
  readonly edges: Iterator<Node, undefined>;
  /** Where on the stack of open visits it sits. */
  readonly depth: number;
  lowest: number;
  isOpen: boolean;
}

/**
 * The groups of nodes that reach each other, each in the order of discovery. This is Tarjan's
 * algorithm with an explicit stack, so a long chain cannot overflow the call stack.
 */
export function findCycles<Node>(graph: ReadonlyMap<Node, readonly Node[]>): Node[][] {
  const visits = new Map<Node, Visit<Node>>();
  const open: Visit<Node>[] = [];
  const path: Visit<Node>[] = [];
  const cycles: Node[][] = [];
  const enter = (node: Node) => {
    const index = visits.size;
    const edges = (graph.get(node) ?? []).values();
    const visit = { node, index, edges, depth: open.length, lowest: index, isOpen: true };
    visits.set(node, visit);
    open.push(visit);
    path.push(visit);
  };
  const leave = (visit: Visit<Node>) => {
    path.pop();
    const parent = path.at(-1);
    if (parent) parent.lowest = Math.min(parent.lowest, visit.lowest);
    if (visit.lowest !== visit.index) return;
    const members = open.splice(visit.depth);
    for (const member of members) member.isOpen = false;
    if (members.length > 1 || graph.get(visit.node)?.includes(visit.node))
      cycles.push(members.map(({ node }) => node));
  };
  for (const root of graph.keys()) {
    if (!visits.has(root)) enter(root);
    for (let visit = path.at(-1); visit; visit = path.at(-1)) {
      const edge = visit.edges.next();
      const target = edge.done ? undefined : visits.get(edge.value);
      if (edge.done) leave(visit);
      else if (!target) enter(edge.value);
      else if (target.isOpen) visit.lowest = Math.min(visit.lowest, target.index);
    }
  }
  return cycles;
}
