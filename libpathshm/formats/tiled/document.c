#include "formats/tiled/document.h"

#include "formats/reader.h"
#include "formats/text/encoding.h"
#include "formats/tiled/readers.h"
#include "formats/tiled/xml.h"

static const char *skip_space(const char *text) {
    return text + strspn(text, " \t\n");
}

/* A drawing may begin with a bracket too. */
bool looks_like_xml(const source *in, const pathshm_read_options *options) {
    (void)options;
    const char *start = skip_space(in->data);
    return start[0] == '<' && (start[1] == '?' || start[1] == '!' || is_letter(start[1]));
}

bool looks_like_json(const source *in, const pathshm_read_options *options) {
    (void)options;
    const char *start = skip_space(in->data);
    if (*start != '{' && *start != '[')
        return strstr(start, "\"tilewidth\":") != NULL; /* so that the error is about the JSON */
    char next = *skip_space(start + 1);
    return next && strchr("\"{[}/", next);
}

pathshm_status tiled_document_open(tiled_document *document, const source *referrer,
                                   const char *file, const char *kind) {
    source *in = &document->file;
    document->root = NULL;
    TRY(source_open_beside(in, referrer, file));
    TRY(source_decode(in));
    TRY((looks_like_xml(in, NULL) ? parse_tiled_xml : parse_json)(in, &document->root));
    const char *type = get_text(document->root, "type");
    if (!json_is_object(document->root) || (*type && strcmp(type, kind) != 0))
        return BAD_FILE(in, 0, "this is not a Tiled %s", kind);
    return PATHSHM_OK;
}

void tiled_document_close(tiled_document *document) {
    json_decref(document->root);
    document->root = NULL;
    source_close(&document->file);
}
