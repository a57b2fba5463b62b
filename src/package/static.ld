/* The static core's code gets a section of its own, so that urlast(1) can tell its frames from the
 * program's even in a stripped file. src/tool/symbols.c knows the name. */
SECTIONS {
    urlast_text : { *(.text .text.*) }
}
