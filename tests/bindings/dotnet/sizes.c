/* Prints the size of each struct that the C# binding restates, by its name there. */
#include <pathshm_live.h>
#include <pathshm_mesh_build.h>
#include <pathshm_pairs.h>
#include <stdio.h>

#define SHOW(name, type) printf("%s=%zu,", #name, sizeof(pathshm_##type));

int main(void) {
    // clang-format off
    SHOW(Info, info) SHOW(Frame, frame) SHOW(NodeState, node_state) SHOW(State, state)
    SHOW(MeshInfo, mesh_info) SHOW(Stats, stats) SHOW(Change, change) SHOW(Profile, profile)
    SHOW(RelayReport, relay_report) SHOW(Polygon, polygon) SHOW(Place, place) SHOW(Hit, hit)
    SHOW(Pair, pair) SHOW(Reached, reached) SHOW(Arc, arc) SHOW(ErrorText, error)
    SHOW(NativeOptions, options) SHOW(NativeResult, result) SHOW(NativeEdit, edit)
    SHOW(NativeArcEdit, arc_edit) SHOW(NativeBatch, batch) SHOW(NativeCheckReport, check_report)
    SHOW(NativeBuildOptions, build_options) SHOW(NativeLink, mesh_link) SHOW(NativeMesh, mesh_arrays)
    return 0;
    // clang-format on
}
