/* Checks that only this user can change a file. The system and the administrators may change anything, like root, so
 * they do not count. */
#include "os/windows/win32.h"

#include <aclapi.h>
#include <sddl.h>
#include <stdio.h>

typedef union {
    TOKEN_USER token;
    char room[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
} user;

static PSID find_user(user *found)
{
    HANDLE token;
    if (!OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &token))
        return NULL;
    DWORD size;
    const bool is_known = GetTokenInformation(token, TokenUser, found, sizeof *found, &size);
    CloseHandle(token);
    return is_known ? found->token.User.Sid : NULL;
}

PSECURITY_DESCRIPTOR privacy_describe(void)
{
    user self;
    PSID id = find_user(&self);
    char *name = NULL;
    if (!id || !ConvertSidToStringSidA(id, &name))
        return NULL;
    /* The user owns it and has all rights. It inherits nothing from above. */
    char string[512];
    snprintf(string, sizeof string, "O:%sD:P(A;OICI;FA;;;%s)", name, name);
    LocalFree(name);
    PSECURITY_DESCRIPTOR rights = NULL;
    return ConvertStringSecurityDescriptorToSecurityDescriptorA(string, SDDL_REVISION_1, &rights, NULL) ? rights : NULL;
}

static bool is_trusted(PSID who, PSID self)
{
    return EqualSid(who, self) || IsWellKnownSid(who, WinLocalSystemSid) ||
           IsWellKnownSid(who, WinBuiltinAdministratorsSid);
}

static bool lets_others_write(ACE_HEADER *entry, PSID self)
{
    const DWORD writing = FILE_WRITE_DATA | FILE_APPEND_DATA | FILE_DELETE_CHILD | DELETE | WRITE_DAC | WRITE_OWNER |
                          GENERIC_WRITE | GENERIC_ALL;
    if (entry->AceType == ACCESS_DENIED_ACE_TYPE || (entry->AceFlags & INHERIT_ONLY_ACE))
        return false;
    ACCESS_ALLOWED_ACE *grant = (ACCESS_ALLOWED_ACE *)entry;
    if (!(grant->Mask & writing))
        return false;
    /* Other kinds of entry keep the name elsewhere. */
    return entry->AceType != ACCESS_ALLOWED_ACE_TYPE ||
           !(is_trusted(&grant->SidStart, self) || IsWellKnownSid(&grant->SidStart, WinCreatorOwnerRightsSid));
}

os_file_error privacy_check(HANDLE file)
{
    user self;
    PSID id = find_user(&self);
    if (!id)
        return last_file_error();
    PSID owner = NULL;
    ACL *list = NULL;
    PSECURITY_DESCRIPTOR whole = NULL;
    const DWORD error = GetSecurityInfo(file, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION,
                                        &owner, NULL, &list, NULL, &whole);
    if (error != ERROR_SUCCESS)
        return (os_file_error)error;
    /* No list, as on FAT, gives everybody every right. */
    bool is_private = owner && list && is_trusted(owner, id);
    for (DWORD i = 0; is_private && i < list->AceCount; i++) {
        void *entry;
        is_private = GetAce(list, i, &entry) && !lets_others_write(entry, id);
    }
    LocalFree(whole);
    return is_private ? 0 : OS_FILE_NOT_PRIVATE;
}
