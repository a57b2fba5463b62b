/* snprintf would take most of a drain's time, so the usual conversions are done here, to the same
 * bytes, and it gets the rest. */
#include "conversion.h"

#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_DIGITS = 19 };

static const uint64_t powers_of_ten[MOST_DIGITS + 1] = {1,
                                                        10,
                                                        100,
                                                        1000,
                                                        10000,
                                                        100000,
                                                        1000000,
                                                        10000000,
                                                        100000000,
                                                        1000000000,
                                                        10000000000,
                                                        100000000000,
                                                        1000000000000,
                                                        10000000000000,
                                                        100000000000000,
                                                        1000000000000000,
                                                        10000000000000000,
                                                        100000000000000000,
                                                        1000000000000000000,
                                                        10000000000000000000U};

/* Writes exactly `count` digits, with leading zeros. */
static char *put_digits(char *out, uint64_t value, int count)
{
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    int left = count;

    for (; left >= 2; left -= 2, value /= 100)
        memcpy(out + left - 2, pairs + value % 100 * 2, 2);
    if (left)
        *out = (char)('0' + value);
    return out + count;
}

char *conversion_decimal(char *out, uint64_t value)
{
    int count = 1;

    while (count <= MOST_DIGITS && value >= powers_of_ten[count])
        count++;
    return put_digits(out, value, count);
}

char *conversion_hex(char *out, uint64_t value)
{
    for (int shift = (63 - __builtin_clzll(value | 1)) & ~3; shift >= 0; shift -= 4)
        *out++ = "0123456789abcdef"[value >> shift & 15];
    return out;
}

/* Widens the text between `start` and `end`. Zeros go after a minus sign. */
static char *pad(char *start, char *end, const struct conversion *conversion, bool is_number)
{
    if (conversion->width <= end - start)
        return end;

    size_t gap = (size_t)(conversion->width - (end - start));
    bool left = conversion->flags & FLAG_LEFT;
    bool zeros = is_number && !left && conversion->flags & FLAG_ZERO;
    char *place = left ? end : start + (zeros && *start == '-');

    memmove(place + gap, place, (size_t)(end - place));
    memset(place, zeros ? '0' : ' ', gap);
    return end + gap;
}

static bool has_only_padding_flags(const struct conversion *conversion)
{
    return conversion->flags <= (FLAG_LEFT | FLAG_ZERO);
}

/* The arguments are the width, the precision and the value. */
static char *put_with_libc(char *out, const struct conversion *conversion, const char *size, ...)
{
    char format[16] = "%", *end = format + 1;
    va_list arguments;

    for (unsigned flag = 0; CONVERSION_FLAGS[flag]; flag++)
        if (conversion->flags >> flag & 1)
            *end++ = CONVERSION_FLAGS[flag];
    *stpcpy(stpcpy(end, "*.*"), size) = conversion->letter;

    /* A device prints a point whatever the host's locale is. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), own = uselocale(plain);

    va_start(arguments, size);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    int length = vsnprintf(out, CONVERSION_BYTES, format, arguments);
#pragma GCC diagnostic pop
    va_end(arguments);
    uselocale(own);
    if (plain)
        freelocale(plain);
    return length < 0 ? stpcpy(out, "(no memory)") : out + length;
}

char *conversion_integer(char *out, const struct conversion *conversion, uint64_t value)
{
    char letter = conversion->letter, *end = out;
    bool is_signed = letter == 'd' || letter == 'i';
    unsigned spare = 64 - conversion->bits;

    value = is_signed ? (uint64_t)((int64_t)(value << spare) >> spare) : value << spare >> spare;
    if (!has_only_padding_flags(conversion) || conversion->precision >= 0 || letter == 'o' ||
        letter == 'X')
        return put_with_libc(out, conversion, "ll", conversion->width, conversion->precision,
                             (unsigned long long)value);
    if (is_signed && value >> 63) {
        *end++ = '-';
        value = -value;
    }
    end = letter == 'x' ? conversion_hex(end, value) : conversion_decimal(end, value);
    return pad(out, end, conversion, true);
}

char *conversion_pointer(char *out, const struct conversion *conversion, uint64_t value)
{
    return pad(out, conversion_hex(stpcpy(out, "0x"), value), conversion, false);
}

/* Returns |value| * 10^decimals, exactly, rounded to even; or UINT64_MAX if that is out of reach.
 */
static uint64_t scale(double value, int decimals)
{
#ifdef __SIZEOF_INT128__
    __extension__ typedef unsigned __int128 wide;
    const uint64_t implied_bit = UINT64_C(1) << 52;
    uint64_t bits;

    memcpy(&bits, &value, sizeof bits);
    int shift = 1075 - (int)(bits >> 52 & 0x7ff);

    if (shift <= 0 || decimals > MOST_DIGITS)
        return UINT64_MAX;
    /* The product is below 2^117. This also takes in zero and the subnormals. */
    if (shift > 118)
        return 0;

    wide product = (wide)(bits % implied_bit | implied_bit) * powers_of_ten[decimals];
    wide rounded = (product + ((wide)1 << (shift - 1)) - 1 + (product >> shift & 1)) >> shift;

    return rounded < UINT64_MAX ? (uint64_t)rounded : UINT64_MAX;
#else
    return (void)value, (void)decimals, UINT64_MAX;
#endif
}

/* The same for %g, which picks `*decimals` to give `digits` significant ones. */
static uint64_t scale_significant(double value, int digits, int *decimals)
{
    *decimals = 0;
    if (value == 0)
        return 0;
    /* Below 0.0001, and from 10^digits, %g has an exponent. */
    if (digits > MOST_DIGITS - 4 || scale(value, digits + 4) < powers_of_ten[digits])
        return UINT64_MAX;
    for (*decimals = digits + 3; *decimals >= 0; --*decimals) {
        uint64_t scaled = scale(value, *decimals);

        if (scaled < powers_of_ten[digits]) {
            for (; *decimals > 0 && scaled % 10 == 0; --*decimals)
                scaled /= 10;
            return scaled;
        }
    }
    return UINT64_MAX;
}

char *conversion_real(char *out, const struct conversion *conversion, double value)
{
    int decimals = conversion->precision < 0 ? 6 : conversion->precision;
    uint64_t scaled = UINT64_MAX;
    char *end = out;

    if (conversion->letter == 'f')
        scaled = scale(value, decimals);
    else if (conversion->letter == 'g')
        scaled = scale_significant(value, decimals > 0 ? decimals : 1, &decimals);
    if (scaled == UINT64_MAX || !has_only_padding_flags(conversion))
        return put_with_libc(out, conversion, "", conversion->width, conversion->precision, value);

    if (signbit(value))
        *end++ = '-';
    end = conversion_decimal(end, scaled / powers_of_ten[decimals]);
    if (decimals > 0) {
        *end++ = '.';
        end = put_digits(end, scaled % powers_of_ten[decimals], decimals);
    }
    return pad(out, end, conversion, true);
}

/* A cut may fall inside a character, so the last one goes unless it is ASCII. */
static size_t without_last_character(const char *text, size_t length)
{
    while (length > 0 && (text[length - 1] & 0xc0) == 0x80)
        length--;
    return length - (length > 0 && text[length - 1] & 0x80);
}

char *conversion_text(char *out, const struct conversion *conversion, const char *text,
                      size_t length, bool cut)
{
    char *end;

    if (conversion->precision >= 0 && (size_t)conversion->precision <= length)
        end = mempcpy(out, text, (size_t)conversion->precision);
    else if (cut)
        end = stpcpy(mempcpy(out, text, without_last_character(text, length)), "...");
    else
        end = mempcpy(out, text, length);
    return pad(out, end, conversion, false);
}
