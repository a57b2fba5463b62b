#include "fixture.h"

static const char *const pairs[][2] = {
    {"plain \\ text\twith a tab", "plain \\ text\twith a tab"},
    {"one\ntwo\r\nthree\r\n\n", "one\n    two\n    three"},
    {"over\rwrite\r", "over\\x0dwrite\\x0d"},
    {"\033]0;title\a\177", "\\x1b]0;title\\x07\\x7f"},
    {"caf\xc3\xa9 \xe2\x82\xac \xf0\x9f\x99\x82", "caf\xc3\xa9 \xe2\x82\xac \xf0\x9f\x99\x82"},
    {"C1 \xc2\x9b raw \x9b", "C1 \\xc2\\x9b raw \\x9b"},
    {"separator \xe2\x80\xa8", "separator \\xe2\\x80\\xa8"},
    {"overlong \xe0\x80\x8a", "overlong \\xe0\\x80\\x8a"},
    {"surrogate \xed\xa0\x80", "surrogate \\xed\\xa0\\x80"},
    {"too high \xf4\x90\x80\x80", "too high \\xf4\\x90\\x80\\x80"},
    {"broken \xe2( short \xe2\x82", "broken \\xe2( short \\xe2\\x82"},
};

TEST_EACH(text_is_made_safe_at_any_offset, COUNT(pairs))
{
    for (size_t offset = 0; offset < 40; offset++) {
        const char *text = format("%s%s", repeat("x", offset), pairs[_i][0]);
        const char *wanted = format("%s%s", repeat("x", offset), pairs[_i][1]);
        char out[128];

        ck_assert_uint_eq(urEscapeText(out, sizeof out, text, strlen(text)), strlen(wanted));
        ck_assert_str_eq(out, wanted);
    }
}

TEST(escaping_reports_the_whole_length_like_snprintf)
{
    char out[8] = "-------";

    ck_assert_uint_eq(urEscapeText(NULL, 0, "a\0b", 3), 6);
    ck_assert_uint_eq(urEscapeText(out, 4, "a\0b", 3), 6);
    ck_assert_mem_eq(out, "a\\x\0---", 8);
    ck_assert_uint_eq(urEscapeText(out, 4, NULL, 5), 0);
}
