/* pathshm-bench mesh: paths on navigation meshes, beside Detour. */
#ifndef PATHSHM_BENCH_MESH_MESH_H
#define PATHSHM_BENCH_MESH_MESH_H

/* `words` starts with the command's name. Call it instead of run_begin(). Returns the exit status.
 */
int mesh_command(int count, char **words);

#endif
