fn decode(row_start: u32, span: u32) -> Span {
  return group_span(row_start, span, vec4u());
}
