/* How a library kernel reports bad data, such as an index out of range, without a wait.
 *
 * The kernel writes the position into a word. A command queued behind it reads the word once the kernel has
 * finished, and fails the stream if it is set. The word is mapped memory where the device has that, and is otherwise
 * copied back. */
#include "memory/stream_memory.h"

#include "memory/kind.h"
#include "stream/streams.h"

#include <stdlib.h>

enum {
    PAGE_WORDS = 256
};

static void retain(error_word *word)
{
    atomic_fetch_add_explicit(&word->references, 1, memory_order_relaxed);
}

static void put_idle(stream_memory *owner, error_word *word)
{
    os_spin_lock(&owner->lock);
    word->next = owner->idle_words;
    owner->idle_words = word;
    os_spin_unlock(&owner->lock);
}

static void release(error_word *word)
{
    if (--word->references > 0)
        return;
    if (word->page)
        put_idle(stream_memory_of(word->stream), word);
    else
        free(word);
}

static error_word *take_mapped(ferry_stream *stream)
{
    stream_memory *owner = stream_memory_of(stream);
    os_spin_lock(&owner->lock);
    error_word *word = owner->idle_words;
    owner->idle_words = word ? word->next : NULL;
    os_spin_unlock(&owner->lock);
    if (word)
        return word;
    const allocation *added =
        memory_allocate_internal(stream_device(stream), FERRY_MEM_MAPPED, PAGE_WORDS * sizeof *word);
    if (!added)
        return NULL;
    error_word *page = (void *)added->base;
    for (word = page + PAGE_WORDS - 1; word >= page + 1; word--) {
        *word = (error_word){.page = &page->value, .stream = stream};
        put_idle(owner, word);
    }
    *page = (error_word){.page = &page->value, .stream = stream};
    return page;
}

error_word *error_word_take(ferry_site site, ferry_stream *stream)
{
    /* Check mode compares and restores the memory round a kernel, which would race with the page's other words. */
    const ferry_device_info *info = &stream_device(stream)->info;
    const bool is_mapped = info->has_zero_copy && !info->is_checked;
    error_word *word = is_mapped ? take_mapped(stream) : calloc_or_error(sizeof *word);
    if (!word) {
        stream_refuse(site, stream);
        return NULL;
    }
    word->value = 0;
    word->references = 1;
    return word;
}

typedef struct {
    error_word *word;
    error_word_message message;
} check_body;

/* A replay may have queued the kernel again, so the word is left ready for that. */
static ferry_status read_word(const check_body *check)
{
    const uint64_t found = __atomic_load_n(&check->word->value, __ATOMIC_RELAXED);
    if (found == 0)
        return FERRY_OK;
    __atomic_store_n(&check->word->value, 0, __ATOMIC_RELAXED);
    return error_set(FERRY_ERR_INVALID, "%s: %s[%llu] %s", check->message.call, check->message.array,
                     (unsigned long long)found - 1, check->message.complaint);
}

typedef struct {
    late_check check;
    check_body body;
} pending_check;

static ferry_status read_pending(late_check *self)
{
    pending_check *pending = CONTAINER_OF(self, pending_check, check);
    const ferry_status status = read_word(&pending->body);
    release(pending->body.word);
    free(pending);
    return status;
}

static ferry_status run_mapped(const command *self, command_turn *turn)
{
    pending_check *pending = malloc(sizeof *pending);
    const check_body *check = self->body;
    retain(check->word); /* for good if there is no memory, since the kernel may yet write it */
    if (!pending)
        return error_out_of_host_memory();
    pending->check = (late_check){.run = read_pending, .site = self->site};
    pending->body = *check;
    turn_add_late_check(turn, &pending->check);
    turn->is_brief = turn->needs_no_flush = true;
    return FERRY_OK;
}

static ferry_status run_copied(const command *self, command_turn *turn)
{
    turn->finished = turn->on_worker;
    return turn->on_worker ? read_word(self->body) : FERRY_PENDING;
}

static void retain_body(const command *self)
{
    retain(((const check_body *)self->body)->word);
}

static void release_body(const command *self)
{
    release(((const check_body *)self->body)->word);
}

ferry_status error_word_check(ferry_site site, ferry_stream *stream, error_word *word,
                              const error_word_message *message)
{
    /* Both run after a failure, since only they can tell when the word is free again. */
#define CHECK_COMMAND .retain = retain_body, .release = release_body, .runs_after_failure = true, .label = "check"
    static const command_type mapped = {.run = run_mapped, CHECK_COMMAND};
    static const command_type copied = {.run = run_copied, .holds_back = true, CHECK_COMMAND};
    const check_body body = {word, *message};
    const command check = {
        .type = word->page ? &mapped : &copied, .site = site, .body = &body, .body_bytes = sizeof body};
    const ferry_status status = stream_enqueue(stream, &check);
    /* If even this is refused, the word may still be written, so it must stay. */
    if (status == FERRY_OK)
        release(word);
    return status;
}
