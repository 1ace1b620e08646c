RETURN {
  type: type,
  ends: [n IN ends | {
    label: [label IN $labels WHERE label IN labels(n)][0],
    urn: toStringOrNull(n.urn),
    name: toStringOrNull(n.name),
    id: elementId(n)
  }],
  properties: [key IN keys(item) | [key, CASE
    WHEN item[key] IS :: INTEGER OR item[key] IS :: BOOLEAN OR item[key] IS :: LIST<STRING> THEN item[key]
    ELSE toStringOrNull(item[key])
  END]]
} AS found
