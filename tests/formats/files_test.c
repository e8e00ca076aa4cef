#include "formats/reading.h"
#include "formats/text/number.h"

#include <iconv.h>
#include <locale.h>
#include <unistd.h>

/* '|' stands for the separator, and '^' for the decimal mark. */
static const example clean[] = {
    {"type|octile\nheight|2\nwidth|2\nmap\n.@\nT.\n", "movingai .#/#.", {0}},
    {"p|sp|2|1\na|1|2|2^5\n", "dimacs 2 1>2:2.5", {0}},
    {"#|.|#\n.|.|#\n", NULL, {0}},
    {"1^0|0|2\n3|1|0\n", "csv .#2/3.#", {.flags = PATHSHM_READ_COSTS}},
    {"from|to|weight|oneway\nç|2|2^5|yes\n2|3|4|yes\n", "edges 3 named ç>2:2.5 2>3:4", {0}},
    {"1|2|2^5|yes\n2|3|4|yes\n", "edges 3 1>2:2.5 2>3:4", {0}},
};

#define PICK(random, ...) \
    ((const char *[]){__VA_ARGS__})[rng_below(random, COUNT_OF(((const char *[]){__VA_ARGS__})))]

static void write_variant(FILE *out, const char *text, rng *random) {
    const char *separator = PICK(random, ",", ", ", ";", "\t", " "),
               *end = PICK(random, "\n", "\r\n", "\r");
    bool upper = rng_below(random, 2), comma = *separator != ',' && rng_below(random, 2);
    fprintf(out, "%s%s", PICK(random, "", "Northern level", "Level 1"), end);
    for (; *text; text++) {
        if (*text == '|')
            fputs(separator, out);
        else if (*text == '^')
            fputc(comma ? ',' : '.', out);
        else if (*text == '\n')
            fprintf(out, "%s%s%s", PICK(random, "", "  "), end, PICK(random, "", "", end));
        else
            fputc(upper && *text >= 'a' && *text <= 'z' ? *text - 32 : *text, out);
    }
}

static size_t encode(char *text, char *encoded, size_t room, rng *random) {
    const char *encoding = PICK(random, "UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "CP1252");
    bool marked = *encoding == 'U' && (encoding[4] == '3' || rng_below(random, 2));
    char *from = marked ? text : text + 3, *to = encoded;
    size_t unread = strlen(from);
    iconv_t converter = iconv_open(encoding, "UTF-8");
    ck_assert_uint_eq(iconv(converter, &from, &unread, &to, &room), 0);
    iconv_close(converter);
    return (size_t)(to - encoded);
}

START_TEST(however_it_was_saved_a_file_gives_the_same_map) {
    rng random = rng_seeded(_i);
    pathshm_read_options options = clean[_i].options;
    options.size = sizeof options;
    for (int round = 0; round < 300; round++) {
        char text[512], encoded[2048];
        FILE *out = fmemopen(text, sizeof text, "w");
        fputs("\xef\xbb\xbf", out);
        write_variant(out, clean[_i].text, &random);
        fclose(out);
        const char *result =
            parsed_bytes(encoded, encode(text, encoded, sizeof encoded, &random), options);
        /* Whether this one counts as text or CSV depends on the separator. */
        bool same = clean[_i].wanted ? strcmp(result, clean[_i].wanted) == 0
                                     : strcmp(strchr(result, ' '), " #.#/..#") == 0;
        ck_assert_msg(same, "[%s] gave [%s]", text, result);
    }
}

START_TEST(what_is_no_map_is_named) {
    expect(read_from(test_path(""), NO_OPTIONS), "! this is a folder");
    expect(read_from(test_path("gone.map"), NO_OPTIONS), "! gone.map: No such file");
    expect(read_from(text_file("empty", ""), NO_OPTIONS), "! empty: the file is empty");
    expect(parsed("\xef\xbb\xbf \r\n", NO_OPTIONS), "! the file is empty");
    expect(read_from(text_file("saved", "PATHSHMF\1"), NO_OPTIONS), "! a saved cache");
    expect(parsed("\x1f\x8b\b", NO_OPTIONS), "! gzip");
    expect(parsed_bytes("\177ELF\2\1\1\0\0\0", 10, NO_OPTIONS), "! binary data");
    expect(parsed("Dear all, here is the plan\nWe meet at noon.\nBring a map.\n", NO_OPTIONS),
           "! does not look like a map");
    expect(parsed("{\"a\": 1}", NO_OPTIONS), "! JSON, but not a map from Tiled");
    expect(parsed("<html></html>", NO_OPTIONS), "! XML, but not a map from Tiled");
}

START_TEST(options_must_suit_the_format) {
    expect(parsed("p sp 1 0", OPTIONS(.walls = "1")), "! DIMACS graph, to which --walls does not");
    expect(parsed("#.", OPTIONS(.wall_layers = "a")), "! --wall-layers does not apply");
    expect(parsed("#.", OPTIONS(.coordinates = "a")), "! --coords does not apply");
    expect(parsed("#.", OPTIONS(.format = "bmp")), "! there is no format \"bmp\"");
    expect(parsed("#.", OPTIONS(.format = "png")), "! not a PNG picture");
    expect(parsed("0,1\n1,1\n", OPTIONS(.format = "edges")), "edges 2 0>1:1 1>0:1 1>1:1 1>1:1");
    pathshm_map *map;
    ASSERT_STATUS(pathshm_map_parse("?", 1, NULL, NULL, &map, NULL), PATHSHM_BAD_FILE);
    ASSERT_STATUS(pathshm_map_read(NULL, NULL, &map, NULL), PATHSHM_BAD_ARGUMENT);
}

START_TEST(a_pipe_is_read_to_its_end) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    pid_t child = test_fork();
    if (child == 0) {
        for (int i = 0; i < 20000; i++)
            dprintf(ends[1], "c more than a pipe holds\n");
        _exit(dprintf(ends[1], "p sp 2 1\na 2 1 9\n") < 0);
    }
    close(ends[1]);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    expect(read_from(path, NO_OPTIONS), "dimacs 2 2>1:9");
    assert_child_succeeds(child);
}

START_TEST(numbers_ignore_the_locale) {
    if (!setlocale(LC_ALL, "de_DE.UTF-8") && !setlocale(LC_ALL, "fr_FR.UTF-8"))
        puts("skipped: there is no locale with a decimal comma, so only the default is tried");
    static const char *const forms[] = {"1234.5",  "1234,5",  "1,234.5",
                                        "1.234,5", "1 234,5", "+.12345E4"};
    double value;
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        ck_assert_msg(parse_number(span_of(forms[i]), NULL, &value) && value == 1234.5, "%s",
                      forms[i]);
    static const char *const others[] = {"",     ".",   "-",     "1e",     "e1",
                                         "0x10", "inf", "1.2.3", "1,23,4", "1,234"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        ck_assert_msg(!parse_number(span_of(others[i]), NULL, &value), "%s", others[i]);
}

static const struct {
    const char *file;
    uint32_t width, nodes, open;
    pathshm_read_options options;
} samples[] = {
    {"movingai/brc202d.map", 530, 530 * 481, 43151, {0}},
    {"movingai/Berlin_0_512.map", 512, 512 * 512, 196667, {0}},
    {"graphs/rome99.gr", 0, 3353, 3353, {0}},
    {"tiled/reldens/reldens-town.json", 48, 48 * 28, 886, {0}},
    {"tiled/melonjs/island-1.json", 25, 25 * 15, 368, {0}},
    {"tiled/melonjs/perspective_walls.tmx", 32, 32 * 32, 946, {0}},
    {"tiled/melonjs/desert-infinite.tmx", 40, 1600, 1600, {.wall_layers = ""}},
    {"tiled/melonjs/desert-infinite.tmj", 40, 1600, 1600, {.wall_layers = ""}},
    {"tiled/grid-engine/tile-costs.json", 20, 400, 222, {.wall_property = "ge_collide"}},
};

START_TEST(public_maps_load) {
    const char *file = test_shared_data(samples[_i].file);
    if (!file)
        return;
    pathshm_read_options options = samples[_i].options;
    options.size = sizeof options;
    pathshm_map *map;
    pathshm_error error;
    ck_assert_msg(pathshm_map_read(file, &options, &map, &error) == PATHSHM_OK, "%s",
                  error.message);
    uint32_t open = 0;
    for (size_t node = 0; node < map->node_limit; node++)
        open += map->costs[node] != 0;
    ck_assert_uint_eq(map->width, samples[_i].width);
    ck_assert_uint_eq(map->node_limit, samples[_i].nodes);
    ck_assert_uint_eq(open, samples[_i].open);
    pathshm_map_destroy(map);
}

void add_tests(TCase *tests) {
    tcase_add_loop_test(tests, however_it_was_saved_a_file_gives_the_same_map, 0, COUNT_OF(clean));
    tcase_add_test(tests, what_is_no_map_is_named);
    tcase_add_test(tests, options_must_suit_the_format);
    tcase_add_test(tests, a_pipe_is_read_to_its_end);
    tcase_add_test(tests, numbers_ignore_the_locale);
    tcase_add_loop_test(tests, public_maps_load, 0, COUNT_OF(samples));
}
