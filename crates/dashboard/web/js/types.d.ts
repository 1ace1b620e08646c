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
  structural: string[];
  maxDepth: number;
  defaultDepth: number;
  /** In a page that has no server: the first key of each part that it carries, in order. */
  parts: string[] | null;
}

/** What a server sends, and what an offline page carries. */
export interface Part {
  answers: Record<string, unknown>;
  cards: Record<string, Omit<Card, "id">>;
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
  services: string[];
  teams: string[];
  place: Place | null;
  showsTier: boolean;
  needsReview: boolean;
  state: "standing" | "rejected" | "retracted";
  /** An endpoint's `auth`, a dependency's `via`, or why a service was not read. */
  remark?: string;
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

export interface Summary {
  repositories: string[];
  tally: (Facets & { count: number })[];
}

export interface ServiceMap {
  grouping: string;
  groupings: string[];
  /** The open group, after those around it. */
  trail: { id: string; name: string }[];
  isDrawn: boolean;
  width: number;
  height: number;
  isDownward: boolean;
  cards: {
    id: string;
    at: Point | null;
    isOutside: boolean;
    group?: { name: string; services: number; links: number };
  }[];
  lines: { from: string; to: string; points: Point[]; at: Point; edges: string[] }[];
}

/** `KnownStep` of the crate `cr-impact`. */
export type Step = [
  node: string,
  edge: string,
  on: string,
  relation: string | null,
  quality: Tier,
  mayBreak: boolean,
  note: string | null,
  visit: number,
  next: number | null,
];

export interface Gaps {
  count: number;
  /** How many are not accepted as hiding nothing. */
  open: number;
  first: { kind: string; name: string; reason: string; place: Place | null }[];
}

export interface Blast {
  subjects: Record<string, { first: number; gaps: number; edges: [edge: string, node: string, isIn: boolean][] }>;
  /** From the URNs that were welded away. */
  aliases: Record<string, string>;
  steps: Step[];
  lists: number[][];
  gaps: Gaps[];
}

/** A node that is reached, with the last step and the tier of the whole path. */
export interface Spoke {
  node: string;
  edge: string;
  parent: string;
  depth: number;
  mayBreak: boolean;
  relation: string;
  on: string;
  quality: Tier;
  note: string | null;
}

export interface Concern extends Place {
  id: string;
  code: string;
  reason: string;
  suggestion: string;
  paste: string | null;
  teams?: string[];
  /** The other places that have its cause. */
  also?: { name: string | null; file: string | null; line: number | null }[];
  weight?: number;
}

export interface Sighting {
  code: { state: "current"; text: string } | { state: "changed" | "gone" } | null;
  /** `null` for code that is gone. */
  by: (Place & { extractor: string; source: string; quality: Tier; url: string | null; env: string | null }) | null;
}

export interface Witness extends Sighting {
  isFor: boolean;
  says: string;
}

export interface Crossing {
  thing: string;
  using: Sighting & { id: string };
  providing: (Sighting & { id: string })[];
}

export interface TraceStep {
  action: string;
  id: string;
  quality: Tier;
  place: Place | null;
  steps: TraceStep[];
}

export interface Detail {
  id: string;
  properties: [string, string[]][];
  lastSeenCommit: string | null;
  rule: string;
  dispute: string | null;
  evidence: { extractors: string[]; llmCalls: unknown[]; fallbacksApplied: string[]; mergedFrom: string[] };
  concerns: Concern[];
  witnesses: Witness[];
  scores: { note: string; rows: [string, string][] };
  ends?: string[];
  isDerived?: boolean;
  crossings?: Crossing[];
  trace?: { steps: TraceStep[]; gaps: Gaps } | null;
}

export interface Violation {
  name: string;
  urn: string | null;
  message: string;
  tier: Tier | null;
  service: string | null;
  team: string | null;
  repo: string | null;
  file: string | null;
  line: number | null;
}

export interface Policy {
  id: string;
  level: "error" | "warning";
  because: string | null;
  writtenAt: string | null;
  repo: string | null;
  verdict: "pass" | "matches-nothing" | "unknown" | "fail";
  violations: Violation[];
  unknown: Violation[];
  excepted: Violation[];
  notes: string[];
}

export interface Answers {
  summary: Summary;
  map: ServiceMap | null;
  blast: Blast;
  fact: Detail | null;
  search: string[];
  review: { items: { id: string; concern: Concern }[]; accepted: number };
  disputes: { id: string; reason: string; suggestion: string; witnesses: Witness[] }[];
  orphans: { id: string; heading: string; writers: string[]; gaps: number }[];
  policies: { policies: Policy[]; error?: string };
}

export type Child = Node | string | null | undefined | false | Child[];

/** A section of the drawer. It gives nothing where it has nothing to say. */
export type Section = (detail: Detail, card: Card) => Child;
