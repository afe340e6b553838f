#include "cuda/translate/linear.h"

#include <stdlib.h>

enum {
    DEEPEST_TERM = 12
};

static void add_term(linear_form *form, LLVMValueRef value, int64_t factor)
{
    unsigned i = 0;
    while (i < form->count && form->terms[i].value != value)
        i++;
    form->is_too_long |= i == MAX_TERMS;
    if (i == MAX_TERMS)
        return;
    if (i == form->count)
        form->terms[form->count++] = (term){value, 0};
    form->terms[i].factor += factor;
    if (form->terms[i].factor == 0)
        form->terms[i] = form->terms[--form->count];
}

/* 0 for anything else, so that sums of products of these cannot overflow. */
static int64_t small_constant(LLVMValueRef value)
{
    if (!LLVMIsAConstantInt(value) || LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 64)
        return 0;
    const long long number = LLVMConstIntGetSExtValue(value);
    return number > -(1 << 16) && number < 1 << 16 ? number : 0;
}

static void add_value(const translator *state, linear_form *form, LLVMValueRef value, int64_t factor, unsigned depth);

static void add_element(const translator *state, linear_form *form, LLVMValueRef address, unsigned depth)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    for (unsigned i = 1; i < operand_count(address); i++) {
        LLVMValueRef index = LLVMGetOperand(address, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            form->constant += (int64_t)member_offset(state, type, (unsigned)small_constant(index));
            type = member_type(type, (unsigned)small_constant(index));
        } else {
            type = i > 1 ? LLVMGetElementType(type) : type;
            add_value(state, form, index, (int64_t)size_of(state, type), depth);
        }
    }
    add_value(state, form, LLVMGetOperand(address, 0), 1, depth);
}

static void add_value(const translator *state, linear_form *form, LLVMValueRef value, int64_t factor, unsigned depth)
{
    const bool is_open = depth < DEEPEST_TERM && llabs(factor) < 1 << 24;
    const LLVMOpcode opcode = opcode_of(value);
    if (is_open && LLVMIsAConstantInt(value) && (small_constant(value) || LLVMIsNull(value))) {
        form->constant += factor * small_constant(value);
    } else if (is_open && opcode == LLVMGetElementPtr) {
        add_element(state, form, value, depth + 1);
    } else if (is_open &&
               (opcode == LLVMSExt || opcode == LLVMZExt || opcode == LLVMAddrSpaceCast || opcode == LLVMFreeze)) {
        add_value(state, form, LLVMGetOperand(value, 0), factor, depth + 1);
    } else if (is_open && (opcode == LLVMAdd || opcode == LLVMSub)) {
        add_value(state, form, LLVMGetOperand(value, 0), factor, depth + 1);
        add_value(state, form, LLVMGetOperand(value, 1), opcode == LLVMSub ? -factor : factor, depth + 1);
    } else if (is_open && opcode == LLVMMul && small_constant(LLVMGetOperand(value, 1))) {
        add_value(state, form, LLVMGetOperand(value, 0), factor * small_constant(LLVMGetOperand(value, 1)), depth + 1);
    } else {
        add_term(form, value, factor);
    }
}

linear_form linear_form_of(const translator *state, LLVMValueRef address)
{
    linear_form form = {0};
    add_value(state, &form, address, 1, 0);
    return form;
}

linear_form subtract_forms(linear_form left, const linear_form *right)
{
    for (unsigned i = 0; i < right->count; i++)
        add_term(&left, right->terms[i].value, -right->terms[i].factor);
    left.constant -= right->constant;
    left.is_too_long |= right->is_too_long;
    return left;
}
