/* Requests for edits, and getting to the server. */
#include "relay/hosts.h"

#include <arpa/inet.h>

static void assert_applied(const host *primary, const char *command) {
    outcome asked = shell("%s", command);
    char wanted[32];
    snprintf(wanted, sizeof wanted, "version %lu\n", (unsigned long)state_of(primary).version);
    ck_assert_msg(asked.status == 0 && strcmp(asked.out, wanted) == 0, "%s: %s%s", command,
                  asked.out, asked.err);
}

START_TEST(every_kind_of_edit_is_answered_and_reaches_followers) {
    host primary, follower;
    start_pair(&primary, &follower, "publish");
    assert_applied(&primary, ASK "block 0,0 2,3:1,2");
    assert_applied(&primary,
                   "printf 'cost 7 5,5\\r\\n\\ncover \"4,0\"\\narc 6,0 7,0 closed' | " ASK "-");
    assert_applied(&primary, ASK "view create red");
    assert_applied(&primary, ASK "--view red block 7,3");
    assert_applied(&primary, CLIENT "blpop world:reply:$(" CLIENT
                                    "xadd world:requests '*' edit 'cover 4,0') 9"
                                    " | sed -n 's/^ok/version/p'");
    await_equal(&primary, &follower);
    ck_assert(node_of(&follower, 26).blocked && !node_of(&follower, 31).blocked);
    ck_assert(node_of(&follower, 45).cost == 7 && node_of(&follower, 4).covers == 2);
    pathshm_options red = PATHSHM_OPTIONS_INIT;
    red.named_view = "red";
    ASSERT_STATUS(pathshm_reachable(follower.cache, 7, 31, &red), PATHSHM_GOAL_BLOCKED);
    pathshm_node fenced[8];
    size_t count;
    ASSERT_STATUS(pathshm_get_fences(follower.cache, 6, fenced, &count), PATHSHM_OK);
    ck_assert(count == 1 && fenced[0] == 7);
    assert_applied(&primary, ASK "view destroy red");
    await_equal(&primary, &follower);
    assert_applied(&primary, ASK "--token t cover 4,0");
    assert_applied(&primary, ASK "--token t cover 4,0");
    ck_assert_uint_eq(node_of(&primary, 4).covers, 3);

    uint64_t hash = state_of(&primary).hash;
    assert_refused(ASK "block 3,3 9,9", "9,9");
    assert_refused("printf 'block 3,3\\nuncover 3,4' | " ASK "-", "3,4");
    assert_refused("printf 'block 3,3\\nblock \"3,4' | " ASK "-", "line 2: a quote");
    assert_refused(ASK "cost 256 3,3", "1 to 255");
    assert_refused(ASK "shut 3,3", "\"shut\" is not");
    /* A C1 control, a bidirectional one and a byte that is no UTF-8. */
    assert_refused(ASK "$(printf 'a\\302\\233z\\342\\200\\256\\377\\303\\251') 3,3",
                   "\"a?z??\xc3\xa9\" is not");
    ck_assert(has_logged(&primary, "\"a?z??\xc3\xa9\" is not"));
    assert_refused(ASK "--view blue block 3,3", "blue");
    assert_refused("yes block 3,3 | " ASK "- 2>&1 | grep relay >&2; exit 2", "1048576 bytes");
    assert_mentions(CLIENT "blpop world:reply:$(" CLIENT
                           "xadd world:requests '*' edit 'block 3,3' veiw red) 9",
                    "error \"veiw\" is not a field");
    assert_mentions(CLIENT "blpop world:reply:$(head -c 2000000 /dev/zero | " CLIENT
                           "-x xadd world:requests '*' edit) 9",
                    "has 2000000 bytes");
    ck_assert_uint_eq(state_of(&primary).hash, hash);
    assert_prints(CLIENT "xlen world:requests", 0, "0\n");
    end_hosts(&primary, &follower);
}

END_TEST

START_TEST(graphs_take_names_and_meshes_take_places) {
    start_server("");

    static const struct {
        const char *map, *options, *asked, *direct;
    } cases[] = {{"from,to,weight\n\"the \"\"inn\"\"\",mill,2.5\nmill,a:b,1\n", "",
                  "printf '%s\\n' 'arc mill \"the \\\"inn\\\"\" 0.7' 'block a:b' | " ASK "-",
                  "pathshm arc $CACHE mill 'the \"inn\"' 0.7 && pathshm block $CACHE a:b"},
                 {"v 0 0 0\nv 0 0 9\nv 9 0 0\nv 9 0 9\nv 18 0 0\nv 18 0 9\nf 1 2 4 3\nf 3 4 6 5\n",
                  "--format obj", ASK "cover -0.1,0,1 8,-1,1:10,1,2 circle:15,0,5,1 1",
                  "pathshm cover $CACHE 0 0 1 1 1"}};

    for (int i = 0; i < 2; i++) {
        host primary = host_of_cache(cache_from_text(cases[i].map, cases[i].options));
        host follower = host_of_cache(cache_from_text(cases[i].map, cases[i].options));
        host twin = host_of_cache(cache_from_text(cases[i].map, cases[i].options));
        shell(CLIENT "flushall");
        start_relay(&primary, "publish");
        start_relay(&follower, "follow");
        assert_applied(&primary, cases[i].asked);
        assert_mentions(cases[i].direct, "version");
        await_equal(&twin, &follower);
        assert_refused(ASK "block 99,0,0", "99,0,0");
        pathshm_detach(twin.cache);
        end_hosts(&primary, &follower);
    }
}

END_TEST

START_TEST(each_request_counts_once_however_often_the_relay_is_killed) {
    host primary, follower;
    start_pair(&primary, &follower, "publish");
    end_companion(&primary.relay, SIGKILL);
    shell(CLIENT "-r 2000 xadd world:requests '*' edit 'cover 0,0' >ids");
    for (int kills = 0; kills < 12; kills++) {
        unsigned before = node_of(&primary, 0).covers;
        start_relay(&primary, "publish");
        SOON(node_of(&primary, 0).covers > before || before == 2000);
        end_companion(&primary.relay, SIGKILL);
    }
    start_relay(&primary, "publish");
    SOON(strcmp(shell(CLIENT "xlen world:requests").out, "0\n") == 0);
    ck_assert_uint_eq(node_of(&primary, 0).covers, 2000);
    assert_prints("sed 's/.*/lrange world:reply:& 0 -1/' ids | " CLIENT
                  ">replies; seq -f 'ok %g' 2 2001 | cmp - replies",
                  0, "");
    /* As if the server had gone back to old data. */
    assert_mentions(CLIENT "del world:requests world:reply:$(head -n 1 ids) && " CLIENT
                           "blpop world:reply:$(" CLIENT
                           "xadd world:requests $(head -n 1 ids) edit 'cover 0,0') 9",
                    "error its id is below");
    assert_prints(ASK "cover 0,0", 0, "version 2002\n");
    await_equal(&primary, &follower);
    ck_assert_uint_eq(node_of(&follower, 0).covers, 2001);
    end_hosts(&primary, &follower);
}

END_TEST

static int free_loopback_port(void) {
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t length = sizeof place;
    int probe = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert(probe >= 0 && bind(probe, (struct sockaddr *)&place, length) == 0 &&
              getsockname(probe, (struct sockaddr *)&place, &length) == 0);
    close(probe);
    return ntohs(place.sin_port);
}

START_TEST(passwords_and_certificates_are_checked) {
    assert_mentions("openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 "
                    "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -keyout key -out cert && "
                    "printf '\\357\\273\\277open sesame\\r\\n' >password",
                    "");
    char port[8];
    snprintf(port, sizeof port, "%d", free_loopback_port());
    setenv("PORT", port, 1);
    start_server("--bind 127.0.0.1 --tls-port $PORT --tls-cert-file cert --tls-key-file key "
                 "--tls-ca-cert-file cert --requirepass 'open sesame'");
#define SECURE " --server 127.0.0.1:$PORT --tls-ca cert --tls-cert cert --tls-key key "
    host primary = new_host(""), follower = new_host("");
    assert_refused("pathshm-relay follow $CACHE" STREAM, "NOAUTH");
    assert_refused("PATHSHM_RELAY_PASSWORD=no pathshm-relay publish $CACHE" STREAM, "WRONGPASS");
    assert_refused("pathshm-relay follow $CACHE --stream world --server 127.0.0.1:$PORT --tls",
                   "not trusted");
    assert_refused(ASK SECURE "--server localhost:$PORT block 0,0", "mismatch");
    start_relay(&primary, "publish --password-file password" SECURE);
    setenv("PATHSHM_RELAY_PASSWORD", "open sesame", 1);
    start_relay(&follower, "follow" SECURE);
    assert_prints(ASK SECURE "block 0,0", 0, "version 1\n");
    SOON(node_of(&follower, 0).blocked);
    end_hosts(&primary, &follower);
}

END_TEST

START_TEST(a_user_needs_only_the_documented_rights) {
    start_server("");
    assert_mentions(
        CLIENT
        "acl setuser relay on '>secret' '~world' '~world:*' +@read +@write +@transaction +time",
        "OK");
    host primary = new_host(""), follower = new_host("");
    setenv("PATHSHM_RELAY_PASSWORD", "secret", 1);
    assert_refused("pathshm-relay follow $CACHE --user relay" STREAM "--stream other", "NOPERM");
    start_relay(&primary, "publish --user relay");
    start_relay(&follower, "follow --user relay");
    assert_prints(ASK "--user relay --token t block 0,0", 0, "version 1\n");
    await_equal(&primary, &follower);
    end_hosts(&primary, &follower);
}

END_TEST

START_TEST(mistakes_are_refused) {
    cache_from_rows(ROWS, "");
    assert_refused("pathshm-relay", "the command is");
    assert_refused("pathshm-relay follow $CACHE", "--server and --stream");
    assert_refused("pathshm-relay follow $CACHE-absent" STREAM, "-absent");
    assert_refused("pathshm-relay follow $CACHE --stream s --server 127.0.0.1:0", "HOST:PORT");
    assert_refused("pathshm-relay follow $CACHE --view red" STREAM, "an option of edit");
    assert_refused("pathshm-relay follow $CACHE --password-file absent" STREAM, "absent");
    assert_refused("pathshm-relay publish $CACHE --log-bytes 999999999" STREAM, "up to 67108864");
    assert_refused(ASK "--one-way -", "on each line");
    assert_refused(ASK "block 0,0", "can't connect");
    start_server("");
    assert_refused(ASK "--timeout 0 block 0,0", "may yet be applied");
    assert_mentions(CLIENT "xadd world 1-1 precious data", "1-1");
    assert_refused("pathshm-relay publish $CACHE" STREAM, "not pathshm's");
    assert_prints(CLIENT "xlen world", 0, "1\n");
}

END_TEST

void add_tests(TCase *tests) {
    tcase_add_test(tests, every_kind_of_edit_is_answered_and_reaches_followers);
    tcase_add_test(tests, graphs_take_names_and_meshes_take_places);
    tcase_add_test(tests, each_request_counts_once_however_often_the_relay_is_killed);
    tcase_add_test(tests, passwords_and_certificates_are_checked);
    tcase_add_test(tests, a_user_needs_only_the_documented_rights);
    tcase_add_test(tests, mistakes_are_refused);
}
