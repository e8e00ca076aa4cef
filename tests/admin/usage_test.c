/* Help, bad command lines, failed writes, and the documents and completion that follow the help. */
#include "support/program.h"

#define COMMANDS "$(pathshm --help | awk '/^  [a-z]/ { print $1 }')"

START_TEST(every_command_has_help_that_fits_a_terminal) {
    assert_prints("pathshm --version", 0, "pathshm " PATHSHM_VERSION "\n");
    assert_prints("for c in " COMMANDS "; do pathshm $c --help | grep -c \"^Usage: pathshm $c \";"
                  "done | grep -c 1",
                  0, "28\n");
    assert_prints("for c in '' " COMMANDS "; do pathshm help $c; done | awk 'length > 80'", 0, "");
}

END_TEST

START_TEST(the_documents_name_every_command_and_option) {
    assert_prints(
        "check() { for word in $2; do for page in cli.md man/$1.1; do"
        "  tr -d '\\\\' <\"$ROOT/docs/$page\" | grep -q -e $word || echo $page lacks $word;"
        "done; done; };"
        "options() { \"$@\" --help | awk '/^  --/ { print $1 }'; };"
        "check pathshm \"" COMMANDS " $(for c in " COMMANDS
        "; do options pathshm $c; done | sort -u)\";"
        "for p in pathshm-repair pathshm-worker; do check $p \"$(options $p)\"; done",
        0, "");
}

END_TEST

static const char *const mistakes[][2] = {
    {"pathshm", "a command is needed"},
    {"pathshm frob", "no command \"frob\""},
    {"pathshm query $CACHE 0,0", "usage: pathshm query"},
    {"pathshm query $CACHE 0,0 1,0 --batch", "usage: pathshm query"},
    {"pathshm query $CACHE 0,0 1,0 --frob", "no option --frob"},
    {"pathshm query $CACHE 0,0 1,0 --json=1", "no option --json=1"},
    {"pathshm query $CACHE 0,0 1,0 --mode", "--mode needs a value"},
    {"pathshm query $CACHE 0,0 1,0 --mode fast", "exact|bstar"},
    {"pathshm query $CACHE 0,0 1,0 --max-cost nan", "--max-cost must be"},
    {"pathshm query $CACHE 0,0 1,0 --budget -1", "--budget must be"},
    {"pathshm query $CACHE 0,0 1,0 --next --distance", "can't be used together"},
    {"pathshm query $CACHE 0,0 1,0 --view-cost 1,0", "COST@AREA"},
    {"pathshm query $CACHE --batch --learn 5", "--learn needs --mode bstar"},
    {"pathshm query $CACHE --batch --avoid 7,7", "7,7"},
    {"pathshm query $CACHE -1,0 1,0", "-1,0"},
    {"pathshm query $CACHE 0,0 \"$(printf '1\\n2')\"", "1"},
    {"pathshm query $CACHE-absent 0,0 1,0", "-absent"},
    {"pathshm cost $CACHE 256 0,0", "from 1 to 255"},
    {"pathshm cost $CACHE 0 0,0", "from 1 to 255"},
    {"pathshm stat $CACHE --json --prometheus", "can't be used together"},
    {"pathshm stat $CACHE --interval 0", "--interval must be"},
    {"pathshm render $CACHE --from 0,0", "--from and --to"},
    {"pathshm render $CACHE --crop 1,1", "must be a rectangle"},
    {"pathshm render $CACHE absent/map.png", "absent/map.png"},
    {"pathshm build $CACHE map", "test-"},
    {"pathshm build $CACHE-2 absent.map", "absent.map"},
    {"pathshm build $CACHE-2 map --moves 5", "4|6|8"},
    {"pathshm build $CACHE-2 map --perm 888", "octal"},
    {"pathshm build $CACHE-2 map --group no-such-group", "no-such-group"},
    {"pathshm save $CACHE -", "needs a file"},
    {"pathshm --help >/dev/full", "standard output"},
    {"pathshm query $CACHE 0,0 1,0 >/dev/full", "standard output"},
    {"echo 0,0 1,0 | pathshm query $CACHE --batch >/dev/full", "standard output"},
    {"pathshm stat $CACHE --watch >/dev/full", "standard output"},
    {"pathshm render $CACHE - >/dev/full", "standard output"},
    {"pathshm render $CACHE /dev/full", "/dev/full"}};

START_TEST(a_mistake_gets_one_line_and_status_2) {
    cache_from_rows(".../.#.", "");
    for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++)
        assert_refused(mistakes[i][0], mistakes[i][1]);
    assert_prints("pathshm query $CACHE 0,0 2,0 --distance", 0, "found, cost 2\n");
}

END_TEST

START_TEST(a_reader_that_leaves_ends_the_tool_quietly) {
    cache_from_rows("..#", "");
    assert_prints("{ pathshm stat $CACHE --interval 0.001; echo $? >status; } | true; cat status",
                  0, "2\n");
}

END_TEST

static const char *completions(const char *words) {
    return shell("bash -c '. \"$ROOT/admin/pathshm.bash\"; COMP_WORDS=(%s);"
                 "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _pathshm; echo ${COMPREPLY[@]}'",
                 words)
        .out;
}

START_TEST(bash_completes_commands_options_values_and_names) {
    const char *name = cache_from_rows("..#", "");
    ck_assert_str_eq(completions("pathshm un"), "unblock uncover\n");
    ck_assert_str_eq(completions("pathshm query x --ma"), "--max-cost\n");
    ck_assert_str_eq(completions("pathshm query x --json --mode \"\""), "exact bstar\n");
    ck_assert_str_eq(completions("pathshm build --moves 4 x ma"), "map\n");
    ck_assert_str_eq(completions("pathshm-worker x --shape a"), "any-angle\n");
    shell("pathshm view create $CACHE red");
    ck_assert_str_eq(completions("pathshm query $CACHE --view r"), "red\n");
    ck_assert_str_eq(completions("pathshm build --format l"), "ldtk\n");
    ck_assert_str_eq(completions("pathshm view d"), "destroy\n");
    ck_assert_str_eq(completions("pathshm arc x 0,0 1,0 c"), "closed\n");
    const char *names = completions("pathshm-repair test-");
    ASSERT_CONTAINS(names, name);
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_command_has_help_that_fits_a_terminal);
    tcase_add_test(tests, the_documents_name_every_command_and_option);
    tcase_add_test(tests, a_mistake_gets_one_line_and_status_2);
    tcase_add_test(tests, a_reader_that_leaves_ends_the_tool_quietly);
    tcase_add_test(tests, bash_completes_commands_options_values_and_names);
}
