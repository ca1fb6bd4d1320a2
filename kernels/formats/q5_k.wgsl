fn decode(row_start: u32, span: u32) -> Span {
  return group_span(row_start, span, k_field(row_start + FIFTH_BITS, span, 1) << vec4u(4));
}
