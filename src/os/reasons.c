#include "os/files.h"

os_reason os_file_reason(os_file_error error)
{
    switch (error) {
    case OS_FILE_MISSING:
        return (os_reason){"there is no such file"};
    case OS_FILE_IS_FOLDER:
        return (os_reason){"it is a folder"};
    case OS_FILE_TOO_LARGE:
        return (os_reason){"it is too large"};
    case OS_FILE_NOT_PRIVATE:
        return (os_reason){"another user owns it or can write it"};
    case OS_FILE_NOT_REGULAR:
        return (os_reason){"it is not a regular file"};
    case OS_FILE_NO_MEMORY:
        return (os_reason){"the host is out of memory"};
    default:
        return os_system_reason(error);
    }
}
