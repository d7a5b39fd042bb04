export interface CreatePanelProps {
  /** The project that the page showed. Another tab may have switched project since. */
  projectId: string;
  disabledReason: string | undefined;
}
