#include "graph/graph.h"

ferry_status graph_fuse(ferry_graph *graph, ferry_site site, text *notes)
{
    (void)graph, (void)site, (void)notes;
    return FERRY_OK;
}
