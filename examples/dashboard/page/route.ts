/** What is open. It lives in the URL's fragment, so links, reloads and the back button all work. */
export interface Route {
  readonly mission: string;
  readonly wp?: string | undefined;
}

export const queryOf = ({ mission, wp }: Route) =>
  String(new URLSearchParams(wp === undefined ? { mission } : { mission, wp }));

export const linkTo = (route: Route) => `#${queryOf(route)}`;

export function currentRoute(): Route | null {
  const query = new URLSearchParams(location.hash.slice(1));
  const mission = query.get('mission');
  return mission === null ? null : { mission, wp: query.get('wp') ?? undefined };
}
