#include "cuda/translate/translator.h"

#include <llvm-c/DebugInfo.h>

#include <ctype.h>
#include <stdlib.h>

enum {
    MAX_ERRORS = 20
};

static bool is_in_user_file(const translator *state, source_place place)
{
    const char *const libraries[] = {"/usr/include/", "/usr/lib/", "/usr/bin/../", state->header_folder};
    for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++) {
        const size_t length = libraries[i] ? strlen(libraries[i]) : SIZE_MAX;
        if (length <= place.file_length && memcmp(place.file, libraries[i], length) == 0)
            return false;
    }
    return true;
}

static source_place place_of_instruction(const translator *state, LLVMValueRef instruction)
{
    source_place place = {"", 0, 0};
    LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
    for (; location; location = LLVMDILocationGetInlinedAt(location)) {
        LLVMMetadataRef file = LLVMDIScopeGetFile(LLVMDILocationGetScope(location));
        if (!file)
            continue;
        place.file = LLVMDIFileGetFilename(file, &place.file_length);
        place.line = LLVMDILocationGetLine(location);
        if (place.line && is_in_user_file(state, place))
            break;
    }
    return place;
}

source_place place_of(const translator *state, LLVMValueRef value)
{
    if (LLVMIsAInstruction(value))
        return place_of_instruction(state, value);
    source_place place = {.line = LLVMGetDebugLocLine(value)};
    place.file = LLVMGetDebugLocFilename(value, &place.file_length);
    if (!place.file_length) {
        size_t length = 0;
        place.file = LLVMGetSourceFileName(state->module, &length);
        place.file_length = (unsigned)length;
    }
    return place;
}

void refuse(translator *state, LLVMValueRef value, const char *format, ...)
{
    source_place place = place_of(state, value);
    if (!place.line && LLVMIsAInstruction(value))
        place = place_of(state, LLVMGetBasicBlockParent(LLVMGetInstructionParent(value)));

    text message = {0};
    text_format(&message, "%.*s:", (int)place.file_length, place.file);
    if (place.line)
        text_format(&message, "%u:", place.line);
    text_add(&message, " error: ");
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&message, format, arguments);
    va_end(arguments);
    text_add(&message, "\n");

    /* Inlining and templates repeat a line many times. */
    if (state->error_count < MAX_ERRORS && !strstr(text_view(&state->errors), text_view(&message))) {
        text_add(&state->errors, text_view(&message));
        state->error_count++;
    }
    text_free(&message);
}

const char *plain_name(translator *state, LLVMValueRef value)
{
    const char *symbol = name_of(value);
    if (!starts_with(symbol, "_Z"))
        return symbol;
    const char *cursor = symbol + 2 + strspn(symbol + 2, "NKL");
    const bool is_nested = symbol[2] == 'N';
    const char *name = symbol;
    while (isdigit((unsigned char)*cursor)) {
        char *start = NULL;
        const size_t length = strtoul(cursor, &start, 10);
        if (length > strlen(start))
            break;
        name = arena_format(state->memory, "%.*s", (int)length, start);
        cursor = start + length + (start[length] == 'L');
        if (!is_nested)
            break;
    }
    return name;
}
