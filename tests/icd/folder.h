/* A temporary folder, for a kernel cache of a test's own. */
#ifndef FERRY_TESTS_ICD_FOLDER_H
#define FERRY_TESTS_ICD_FOLDER_H

typedef struct {
    char path[512];
} folder;

folder folder_create(void);
void folder_empty(const folder *made);
void folder_remove(const folder *made);

#endif
