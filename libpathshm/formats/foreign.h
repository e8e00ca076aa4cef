/* Files that users are likely to try but that we don't read, and what to tell them. */
#ifndef PATHSHM_FORMATS_FOREIGN_H
#define PATHSHM_FORMATS_FOREIGN_H

#include "formats/text/source.h"

/* By its first bytes, before it is decoded. */
pathshm_status refuse_foreign(const source *in);

/* By its decoded text. */
pathshm_status refuse_foreign_text(const source *in);

#endif
