// Line drawings on a 16-unit grid, and the words for each label.

import { svg } from "#dom";

/** @type {Record<string, string>} */
const PATHS = {
  service: "M8 1.5l5.6 3.2v6.6L8 14.5l-5.6-3.2V4.7zM2.4 4.7L8 8l5.6-3.3M8 8v6.5",
  endpoint: "M1.5 8h8M6.5 5l3 3-3 3M9.5 2.5h4v11h-4",
  channel: "M2 3.5h12v9H2zM2 4l6 4.5L14 4",
  table: "M2 2.5h12v11H2zM2 6.2h12M2 9.8h12M6.5 6.2v7.3",
  store: "M2.5 4c0-2.7 11-2.7 11 0s-11 2.7-11 0v8c0 2.7 11 2.7 11 0V4M2.5 8c0 2.7 11 2.7 11 0",
  code: "M5.5 4.5L2 8l3.5 3.5M10.5 4.5L14 8l-3.5 3.5",
  file: "M3.5 1.5h6l3 3v10h-9zM9.5 1.5v3h3",
  shape: "M6 2.5C3 2.5 5.5 8 2.5 8c3 0 .5 5.5 3.5 5.5M10 2.5c3 0 .5 5.5 3.5 5.5-3 0-.5 5.5-3.5 5.5",
  team: "M8 7.5a2.6 2.6 0 100-5.2 2.6 2.6 0 000 5.2zM2.8 14c0-5.5 10.4-5.5 10.4 0",
  process: "M2.5 4l4 4-4 4M8.5 12.5h5",
  broker: "M2 8h4M6 8l4-4.5h4M6 8h8M6 8l4 4.5h4",
  edge: "M2 8h12M10.5 4.5L14 8l-3.5 3.5",
  cluster: "M8 2l6 3-6 3-6-3zM2 8l6 3 6-3M2 11l6 3 6-3",
  other: "M3 3h10v10H3z",
  search: "M7 12A5 5 0 107 2a5 5 0 000 10zM14 14l-3.4-3.4",
  close: "M3.5 3.5l9 9M12.5 3.5l-9 9",
  theme: "M13.5 9.5A6 6 0 016.5 2.5a6 6 0 107 7z",
  plus: "M3 8h10M8 3v10",
  minus: "M3 8h10",
  fit: "M2 6V2h4M10 2h4v4M14 10v4h-4M6 14H2v-4",
  radius: "M8 14.5a6.5 6.5 0 100-13 6.5 6.5 0 000 13zM8 10.5a2.5 2.5 0 100-5 2.5 2.5 0 000 5z",
};

/** @type {Record<string, [icon: string, word: string]>} */
const KINDS = {
  MessageChannel: ["channel", "Channel"],
  DataContainer: ["table", "Table"],
  Datastore: ["store", "Datastore"],
  APIInterface: ["endpoint", "API"],
  APIEndpoint: ["endpoint", "Endpoint"],
  DataStructure: ["shape", "Structure"],
  Cache: ["store", "Cache"],
  Database: ["store", "Database"],
  SystemProcess: ["process", "Process"],
  MessageBroker: ["broker", "Broker"],
  BrokerCandidate: ["broker", "Broker candidate"],
  Service: ["service", "Service"],
  Library: ["service", "Library"],
  SourceFile: ["file", "File"],
  StructuralFile: ["file", "Config file"],
  ProjectDirectory: ["file", "Folder"],
  Function: ["code", "Function"],
  Class: ["code", "Class"],
  Team: ["team", "Team"],
  TeamAlias: ["team", "Team alias"],
};

/** @param {string} name */
export function icon(name) {
  return svg("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: PATHS[name] }));
}

/** @param {{ isNode: boolean, kind: string }} card */
export function kindIcon({ isNode, kind }) {
  return icon(isNode ? (KINDS[kind]?.[0] ?? "other") : "edge");
}

/** @param {string} kind A label or an edge type. */
export function kindWord(kind) {
  return KINDS[kind]?.[1] ?? kind;
}
