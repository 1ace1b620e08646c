// The JSON that the crate's `answers` module gives. A string that names a fact is the id of a card.

export type Tier = "exact" | "high" | "medium" | "low" | "speculative";

export interface Word {
  id: string;
  shown: string;
  meaning: string;
}

export interface Boot {
  tiers: Word[];
  sources: Word[];
  labels: string[];
  maxDepth: number;
  defaultDepth: number;
  /** Every answer, in a page that has no server. */
  answers: Record<string, unknown> | null;
  cards: Record<string, Card>;
}

/** What the filters look at. A list that is absent passes them. */
export interface Facets {
  labels: string[];
  quality: Tier;
  source: string;
  repos?: string[];
  extractors?: string[];
  envs?: (string | null)[];
}

export interface Card extends Facets {
  id: string;
  isNode: boolean;
  kind: string;
  name: string;
  context: string;
  showsTier: boolean;
  needsReview: boolean;
  isPast: boolean;
}

export interface Place {
  repo: string;
  file: string | null;
  line: number | null;
}

export interface Point {
  x: number;
  y: number;
}

export interface Overview {
  repositories: number;
  services: number;
  review: number;
  disputed: number;
  tally: (Facets & { count: number })[];
}

export interface ServiceMap {
  page: number;
  pages: number;
  width: number;
  height: number;
  isDownward: boolean;
  services: { id: string; teams: string[]; unread: boolean; elsewhere: number; at: Point | null }[];
  lines: { from: string; to: string; points: Point[]; at: Point; edges: { id: string; via: string }[] }[];
}

export interface Spoke {
  node: string;
  edge: string;
  parent: string;
  depth: number;
  mayBreak?: boolean;
  relation: string;
  on: string;
  quality: Tier;
  service: string | null;
  teams: string[];
  place: Place | null;
}

export interface Blast {
  centre: string;
  dependents: Spoke[];
  connections: Spoke[];
  goesFurther: boolean;
  gaps: { kind: string; name: string; reason: string; place: Place | null }[];
  gapCount: number;
}

export interface Concern extends Place {
  id: string;
  code: string;
  reason: string;
  suggestion: string;
  paste: string | null;
}

export interface Witness {
  isFor: boolean;
  says: string;
  code: { state: "current"; text: string } | { state: "changed" | "gone" } | null;
  /** `null` for code that is gone. */
  by: (Place & { extractor: string; source: string; quality: Tier; url: string | null }) | null;
}

export interface Detail {
  id: string;
  properties: [string, string[]][];
  service: string | null;
  teams: string[];
  lastSeenCommit: string | null;
  rule: string;
  dispute: string | null;
  evidence: { extractors: string[]; llmCalls: unknown[]; fallbacksApplied: string[]; mergedFrom: string[] };
  concerns: Concern[];
  witnesses: Witness[];
  scores: { note: string; rows: [string, string][] };
}

export interface Review {
  items: { id: string; concerns: Concern[] }[];
}

export interface Disputes {
  items: { id: string; reason: string; suggestion: string; witnesses: Witness[] }[];
}

export interface Orphans {
  items: {
    id: string;
    heading: string;
    service: string | null;
    teams: string[];
    place: Place | null;
    writers: string[];
    gaps: number;
  }[];
}

export interface Answers {
  overview: Overview;
  map: ServiceMap;
  blast: Blast;
  fact: Detail;
  search: { found: string[]; isCut: boolean };
  review: Review;
  disputes: Disputes;
  orphans: Orphans;
}

export type Child = Node | string | null | undefined | false | Child[];
