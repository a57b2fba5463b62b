/* The checks that backends share. */
#include "explain/bounds.h"
#include "explain/launch_shape.h"
#include "explain/memory_held.h"
#include "explain/nearest.h"
#include "explain/spirv.h"
#include "support/suite.h"

enum { CODE = 7 };

/* Each call forgets the last finding. */
static struct why *new_search(void)
{
    static const struct function function;
    static const struct call call = {.function = &function};
    static const struct explainer explainer;
    static struct why why;

    why = (struct why){.explainer = &explainer, .call = &call, .code = CODE};
    text_start(&why.finding, PHRASE_SIZE);
    return &why;
}

static void expect(const struct why *why, const char *words)
{
    ck_assert_msg(strstr(why->finding.data, words), "'%s' lacks '%s'", why->finding.data, words);
}

TEST(a_range_may_end_at_the_end_but_not_past_it)
{
    struct why *why = new_search();

    ck_assert(!check_offset_range(why, CODE, "buffer", 64, "offset", 60, 4));
    ck_assert(!check_offset_range(why, CODE, "buffer", 0, "offset", 60, 5));
    ck_assert(!check_offset_range(why, CODE + 1, "buffer", 64, "offset", 60, 5));
    ck_assert(check_offset_range(why, CODE, "buffer", 64, "offset", 60, 5));
    expect(why, "offset 60 + size 5 = 65 is past the end of buffer, which has 64 bytes");
    ck_assert(!check_pointer_range(new_search(), CODE, "source", 64, 8, 56));
    ck_assert(check_pointer_range(new_search(), CODE, "source", 64, 8, SIZE_MAX));
    ck_assert(!check_pointer_is_start(new_search(), CODE, "pointer", 64, 0));
    ck_assert(check_pointer_is_start(new_search(), CODE, "pointer", 64, 8));
}
END_TEST

TEST(a_shape_is_held_to_each_limit)
{
    struct launch_shape block = launch_shape_of("block", (struct shape){32, 32, 2});
    struct why *why = new_search();

    ck_assert(!check_shape_has_no_zero(why, CODE, &block));
    ck_assert(!check_shape_sides(why, CODE, &block, (size_t[]){32, 0, 2}, "test"));
    ck_assert(!check_shape_product(why, CODE, &block, 2048, "threads", "test"));
    ck_assert(check_shape_product(why, CODE, &block, 1024, "threads", "test"));
    expect(why, "block 32 x 32 x 2 = 2048 exceeds the limit of 1024 threads (test)");
    ck_assert(check_shape_sides(new_search(), CODE, &block, (size_t[]){32, 32, 1}, "test"));
    expect(why, "limit of 1 in dimension z");
    block.sides[1] = 0;
    ck_assert(check_shape_has_no_zero(new_search(), CODE, &block));
    expect(why, "block is 0 (dimension y)");
}
END_TEST

TEST(only_a_near_name_is_suggested)
{
    struct why *why = new_search();

    tell_names(&why->finding, "sharpen;blur", "Blurr", "kernels");
    ck_assert_str_eq(why->finding.data, "; it has 'sharpen', 'blur'; the nearest is 'blur'");
    tell_names(&new_search()->finding, "sharpen;blur", "transpose", "kernels");
    ck_assert_str_eq(why->finding.data, "; it has 'sharpen', 'blur'");
}
END_TEST

/* A header, OpMemoryModel, the entry point "blur", and an empty function. */
static const uint32_t module[] = {0x07230203, 0x10000,    0, 9,       0, 0x3000e, 2, 2, 0x5000f, 6,
                                  1,          0x72756c62, 0, 0x50036, 2, 1,       0, 3, 0x10038};

TEST(spirv_that_is_cut_anywhere_is_noticed)
{
    ck_assert(!check_spirv(new_search(), CODE, "il", module, "length", sizeof module));
    /* A module may have no function, so it is whole after either of its first instructions. */
    for (size_t length = 0; length < sizeof module; length++)
        ck_assert_int_eq(check_spirv(new_search(), CODE, "il", module, "length", length),
                         length != 8 * sizeof *module && length != 13 * sizeof *module);
}
END_TEST

TEST(what_is_not_spirv_is_named)
{
    static const char assembly[] = "; SPIR-V\nOpCapability Kernel\n";
    struct why *why = new_search();

    ck_assert(!check_spirv(why, CODE, "il", (void *)8, "length", 64));
    ck_assert(check_spirv(why, CODE, "il", assembly, "length", strlen(assembly)));
    expect(why, "SPIR-V assembly text");
    ck_assert(check_spirv(new_search(), CODE, "il", &(uint32_t){0x03022307}, "length", 4));
    expect(why, "other byte order");
}
END_TEST

TEST(entry_points_are_listed_only_if_all_are_known)
{
    struct text *list = &new_search()->finding;

    ck_assert(spirv_list_entry_points(list, module, sizeof module));
    ck_assert_str_eq(list->data, "blur");
    ck_assert(!spirv_list_entry_points(list, module, 12 * sizeof *module));
}
END_TEST

static size_t bytes_of(struct object *object, const void *kind)
{
    return object->key.kind == *(const unsigned *)kind ? object->payload[0] : 0;
}

TEST(memory_held_counts_the_wanted_objects)
{
    for (uint64_t size = 1; size <= 5; size++)
        objects_add(size % 2, size, (struct object_tie){0}, &size, sizeof size);
    objects_release(objects_find(1, 5));

    struct memory_held held = memory_held(bytes_of, &(unsigned){1});

    ck_assert(held.bytes == 4 && held.count == 2 && held.largest == 3);
}
END_TEST
