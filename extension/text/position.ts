/** Lines and columns count from 0, columns in UTF-16 units. */
export interface Position {
  line: number;
  column: number;
}

export interface TextEdit {
  start: Position;
  end: Position;
  text: string;
}
