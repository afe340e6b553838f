/* What each GPU vendor's driver stack consists of, and what distributions call its packages. */
#ifndef FERRY_CLI_DOCTOR_VENDORS_H
#define FERRY_CLI_DOCTOR_VENDORS_H

typedef enum distribution {
    DISTRIBUTION_OTHER,
    DISTRIBUTION_DEBIAN,
    DISTRIBUTION_UBUNTU,
    DISTRIBUTION_FEDORA,
    DISTRIBUTION_ARCH,
    DISTRIBUTION_COUNT
} distribution;

/* From the text of /etc/os-release. */
distribution distribution_of(const char *release);
const char *installer_of(distribution system);

typedef struct package {
    const char *names[DISTRIBUTION_COUNT];
} package;

extern const package loader_package, cpu_package;

typedef enum vendor_id {
    VENDOR_NVIDIA,
    VENDOR_AMD,
    VENDOR_INTEL,
    VENDOR_COUNT /* also: none of them */
} vendor_id;

typedef struct vendor {
    const char *name;
    unsigned long pci_id;
    const char *library_mark; /* part of its OpenCL library's name */
    const char *libraries[4]; /* where that may be when no file registers it, ending in NULL */
    const char *icd_file;
    const char *module;
    const char *nodes[4];          /* that its driver opens, ending in NULL; a last '*' stands for a number */
    const char *container_options; /* for `docker run` */
    const char *hiding_variable;   /* that can hide its GPUs */
    const char *mesa_driver;       /* for RUSTICL_ENABLE, or NULL */
    package runtime;
} vendor;

extern const vendor vendors[VENDOR_COUNT];

vendor_id vendor_with_pci_id(unsigned long pci_id);
vendor_id vendor_of_library(const char *library);

#endif
