#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "harness.h"

aclrtStream stream;
uint64_t workspace_size;
aclOpExecutor* executor;
bool make_strided;

enum { kMostTensors = 1024, kMostAxes = 9 };

typedef struct {
  aclTensor* tensor;
  char* memory;
  int64_t shape[kMostAxes];
  int64_t strides[kMostAxes];
  int64_t offset;
  size_t rank;
  size_t item;
} Record;

static Record records[kMostTensors];
static int record_count;
static int failures;

static size_t ItemBytes(aclDataType type) {
  if (type == ACL_DOUBLE || type == ACL_INT64 || type == ACL_COMPLEX64) return 8;
  if (type == ACL_FLOAT || type == ACL_INT32) return 4;
  return type == ACL_FLOAT16 || type == ACL_BF16 || type == ACL_INT16 || type == ACL_UINT16 ? 2 : 1;
}

static char* ElementAt(const Record* record, int64_t index) {
  int64_t position = record->offset;
  for (size_t axis = record->rank; axis-- > 0; index /= record->shape[axis]) {
    position += index % record->shape[axis] * record->strides[axis];
  }
  return record->memory + position * record->item;
}

aclTensor* BlankIn(aclFormat format, aclDataType type, const int64_t* shape, size_t rank) {
  if (record_count == kMostTensors) abort();
  const bool strided = make_strided && type != ACL_INT4;
  Record* record = &records[record_count++];
  *record = (Record){.offset = strided ? 3 : 0, .rank = rank, .item = ItemBytes(type)};
  int64_t stored = strided ? 2 : 1;
  for (size_t i = 0; i < rank; ++i) {
    const size_t axis = strided ? i : rank - 1 - i;
    record->shape[axis] = shape[axis];
    record->strides[axis] = stored;
    stored *= shape[axis] > 0 ? shape[axis] : 1;
  }
  stored += record->offset;
  EXPECT(aclrtMalloc((void**)&record->memory, stored * record->item, ACL_MEM_MALLOC_HUGE_FIRST) ==
         0);
  record->tensor = aclCreateTensor(shape, rank, type, record->strides, record->offset, format,
                                   &stored, 1, record->memory);
  return record->tensor;
}

aclTensor* Blank(aclDataType type, const int64_t* shape, size_t rank) {
  return BlankIn(ACL_FORMAT_ND, type, shape, rank);
}

aclTensor* Filled(aclDataType type, const int64_t* shape, size_t rank, const void* values,
                  size_t bytes) {
  aclTensor* tensor = Blank(type, shape, rank);
  const Record* record = &records[record_count - 1];
  for (size_t i = 0; i * record->item < bytes; ++i) {
    EXPECT(aclrtMemcpy(ElementAt(record, i), record->item, (const char*)values + i * record->item,
                       record->item, ACL_MEMCPY_HOST_TO_DEVICE) == 0);
  }
  return tensor;
}

bool Holds(const aclTensor* tensor, const void* values, size_t bytes) {
  const Record* record = records;
  while (record->tensor != tensor) ++record;
  for (size_t i = 0; i * record->item < bytes; ++i) {
    char element[8];
    if (aclrtMemcpy(element, 8, ElementAt(record, i), record->item, ACL_MEMCPY_DEVICE_TO_HOST) !=
            0 ||
        memcmp(element, (const char*)values + i * record->item, record->item) != 0) {
      return false;
    }
  }
  return true;
}

void Expect(bool holds, const char* file, int line, const char* what) {
  if (holds) return;
  printf("%s:%d: FAILED%s: %s\n", file, line, make_strided ? " when strided" : "", what);
  ++failures;
}

bool Refused(aclnnStatus status, aclnnStatus wanted, const char* text) {
  const char* message = aclGetRecentErrMsg();
  if (status == wanted && message != NULL && strstr(message, text) != NULL) return true;
  printf("got status %d: %s\n", status, message != NULL ? message : "no message");
  return false;
}

aclnnStatus RunPhaseTwo(aclnnStatus (*entry)(void*, uint64_t, aclOpExecutor*, aclrtStream)) {
  void* workspace = NULL;
  if (workspace_size > 0)
    EXPECT(aclrtMalloc(&workspace, workspace_size, ACL_MEM_MALLOC_HUGE_FIRST) == 0);
  const aclnnStatus status = entry(workspace, workspace_size, executor, stream);
  EXPECT(aclrtSynchronizeStream(stream) == ACL_SUCCESS);
  if (workspace != NULL) EXPECT(aclrtFree(workspace) == 0);
  return status;
}

// Only the device engine loads a module of kernels.
static bool HasLoadedKernels(void) {
  FILE* maps = fopen("/proc/self/maps", "r");
  bool found = false;
  for (char line[4096]; !found && fgets(line, sizeof line, maps) != NULL;) {
    found = strstr(line, "libasctwin_kernels_") != NULL;
  }
  fclose(maps);
  return found;
}

int main(void) {
  const char* engine = getenv("ASCTWIN_ENGINE");
  EXPECT(aclInit(NULL) == 0 && aclrtSetDevice(0) == 0 && aclrtCreateStream(&stream) == 0);
  TestResults();
  make_strided = true;
  TestResults();
  make_strided = false;
  EXPECT(HasLoadedKernels() == (engine != NULL && strcmp(engine, "device") == 0));
  TestMxQuant();
  TestRefusals();
  for (int i = 0; i < record_count; ++i) {
    EXPECT(aclDestroyTensor(records[i].tensor) == 0 && aclrtFree(records[i].memory) == 0);
  }
  EXPECT(aclrtDestroyStream(stream) == 0 && aclrtResetDevice(0) == 0 && aclFinalize() == 0);
  printf("%d failures\n", failures);
  return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
