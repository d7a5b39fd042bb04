export { checkDocument, checkValue, type Checked } from './check';
export { decodeText } from './decode';
export { describeProblem, ManifestError, type Problem } from './problems';
export { DOCUMENT_LIMITS, type DocumentLimits } from './limits';
export { type FieldPath, readDocuments, type SourceDocument } from './read';
export { writeDocuments } from './write';
