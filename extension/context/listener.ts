/** Tells the user why context is missing. A message names files and limits, and never quotes code. */
export type Notify = (message: string) => void;

export interface Progress {
  done: number;
  total: number;
}

export interface Listener {
  /** `undefined` when indexing has ended. */
  onProgress?: (progress: Progress | undefined) => void;
  onNotice?: Notify;
}
