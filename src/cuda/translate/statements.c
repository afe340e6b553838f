/* Writes the lines of a kernel's body, and names its variables. */
#include "cuda/translate/writer.h"

#include <ctype.h>

enum {
    LONGEST_HINT = 24,
    LONGEST_OPERAND = 100 /* an expression that is longer gets a variable */
};

static void write_line_list(writer *out, const char *format, va_list arguments)
{
    text_format(&out->body, "%*s", (int)(4 * out->depth), "");
    text_format_list(&out->body, format, arguments);
    text_add(&out->body, "\n");
    out->place.line++;
}

void write_line(writer *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    write_line_list(out, format, arguments);
    va_end(arguments);
}

const char *string_literal(writer *out, const char *characters, size_t length)
{
    text literal = {0};
    text_add(&literal, "\"");
    for (size_t i = 0; i < length; i++) {
        const unsigned char letter = (unsigned char)characters[i];
        /* Two question marks could begin a trigraph. */
        const bool needs_escape = letter == '"' || letter == '\\' || letter == '?';
        text_format(&literal, letter < ' ' || letter > '~' ? "\\%03o" : needs_escape ? "\\%c" : "%c", letter);
    }
    text_add(&literal, "\"");
    return arena_keep(out->state->memory, &literal);
}

static void write_place(writer *out)
{
    const source_place place = place_of(out->state, out->current);
    if (!place.line || (place.file == out->place.file && place.line == out->place.line))
        return;
    text_format(&out->body, "#line %u", place.line);
    if (place.file != out->place.file)
        text_format(&out->body, " %s", string_literal(out, place.file, place.file_length));
    text_add(&out->body, "\n");
    out->place = place;
}

void write_statement(writer *out, const char *format, ...)
{
    write_place(out);
    va_list arguments;
    va_start(arguments, format);
    write_line_list(out, format, arguments);
    va_end(arguments);
}

const char *new_name(writer *out, const char *hint)
{
    /* Inlining adds ".i" at each level, and LLVM numbers its names. No keyword, built-in or macro is in small letters
     * with "_" and a number at the end. */
    char name[LONGEST_HINT + 1] = "v";
    size_t length = 0;
    while (*hint && !isalpha((unsigned char)*hint))
        hint++;
    for (; *hint && length < LONGEST_HINT; hint++) {
        const bool is_suffix = hint[0] == '.' && (!isalpha((unsigned char)hint[1]) || starts_with(hint, ".sroa") ||
                                                  (hint[1] == 'i' && !isalpha((unsigned char)hint[2])));
        if (is_suffix)
            break;
        name[length++] = isalnum((unsigned char)*hint) ? (char)tolower((unsigned char)*hint) : '_';
    }
    return FORMAT(out, "%s_%u", name, out->name_count++);
}

const char *variable_of(writer *out, LLVMValueRef value)
{
    const char **name = TABLE_ENTRY(out->state->memory, &out->spellings, value, const char *);
    if (!*name) {
        *name = new_name(out, name_of(value));
        const char *type = type_of(out, value);
        text_format(&out->declarations, "    %s%s%s;\n", type, type[strlen(type) - 1] == '*' ? "" : " ", *name);
    }
    return *name;
}

void assign(writer *out, const char *expression)
{
    if (LLVMGetFirstUse(out->current))
        write_statement(out, "%s = %s;", variable_of(out, out->current), expression);
    else
        write_statement(out, "%s;", expression);
}

/* Variables change only between blocks, so within one an expression means the same wherever it stands. */
static bool can_be_inlined(LLVMValueRef instruction)
{
    LLVMUseRef use = LLVMGetFirstUse(instruction);
    if (!use || LLVMGetNextUse(use))
        return false;
    LLVMValueRef user = LLVMGetUser(use);
    return LLVMGetInstructionParent(user) == LLVMGetInstructionParent(instruction) && !has_opcode(user, LLVMPHI) &&
           !has_opcode(user, LLVMSwitch);
}

/* A name, or a name with one list of arguments. */
static bool is_primary(const char *expression)
{
    const char *cursor = expression;
    while (isalnum((unsigned char)*cursor) || *cursor == '_')
        cursor++;
    if (*cursor != '(')
        return *cursor == '\0';
    for (unsigned depth = 0; *cursor; cursor++) {
        depth += *cursor == '(';
        if (*cursor == ')' && --depth == 0)
            break;
    }
    return cursor[1] == '\0';
}

const char *without_parentheses(writer *out, const char *expression)
{
    const bool is_enclosed = expression[0] == '(' && is_primary(expression);
    return is_enclosed ? FORMAT(out, "%.*s", (int)strlen(expression) - 2, expression + 1) : expression;
}

void define(writer *out, const char *expression)
{
    /* Only within one expression may a product be fused with a sum. */
    const bool is_short =
        strlen(expression) <= (size_t)LONGEST_OPERAND * (has_opcode(out->current, LLVMFMul) ? 3U : 1U);
    const bool is_constant = has_opcode(out->current, LLVMFreeze) && LLVMIsConstant(LLVMGetOperand(out->current, 0));
    if (is_constant || (is_short && can_be_inlined(out->current)))
        *TABLE_ENTRY(out->state->memory, &out->spellings, out->current, const char *) =
            is_primary(expression) ? expression : FORMAT(out, "(%s)", expression);
    else if (LLVMGetFirstUse(out->current))
        assign(out, expression);
}
