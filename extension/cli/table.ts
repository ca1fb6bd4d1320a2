/** Aligns the columns. Cells can hold a server's words or a file's name, which must not give the terminal commands. */
export function table(cells: string[][]): string {
  const rows = cells.map((row) => row.map((cell) => cell.replace(/\p{Cc}/gu, " ")));
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]!.length));
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
