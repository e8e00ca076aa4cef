/* Different names in one graph that may be one name, typed in two ways. */
#ifndef PATHSHM_FORMATS_GRAPH_LOOKALIKES_H
#define PATHSHM_FORMATS_GRAPH_LOOKALIKES_H

#include "formats/text/dictionary.h"

/* An error for words that differ only in the case of ASCII letters, and otherwise a warning. */
pathshm_status check_lookalikes(const dictionary *names, const source *in);

#endif
