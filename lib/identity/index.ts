export { grantRole, listAssignments, revokeRole, type RoleAssignment } from './assignments';
export { bootstrapAdmin, resetAdminPassword } from './bootstrap';
export {
  createCredential,
  type Credential,
  deleteCredential,
  getCredential,
  listCredentials,
  type NewCredential,
} from './credentials';
export { systemActor } from './guards';
export { changeOwnPassword } from './own-password';
export {
  createProject,
  deleteProject,
  getProject,
  listMyProjects,
  listProjects,
  listProjectsOfUser,
  type MyProject,
  type Project,
  updateProject,
} from './projects';
export { rememberProject } from './session-project';
export { listMySessions, revokeMySession, type Session } from './sessions';
export {
  createUser,
  deleteUser,
  getUser,
  listUsers,
  prepareUser,
  prepareUserChanges,
  updateUser,
  type User,
} from './users';
