// A made-up .NET runtime, as it would lie in a process's memory: its table of globals, the heap object of a
// Server collector with two heaps, that object's getters, and their variables. On another processor it is all
// zeros.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>

#ifdef __x86_64__
// It lies at image_base, and its offsets are those of CollectorImage. The getters do what compilers make of
// the real ones.
asm(R"(
    .pushsection .rodata.collector_image, "aG", @progbits, collector_image, comdat
    .weak collector_image
    .macro pointer_to label
    .quad 0x10000000 + \label - .Lstart
    .endm
    .macro variable offset, label
    .org .Lstart + \offset
    \label:
    .endm
    .macro method number, label
    .rept \number - (. - .Lmethods) / 8
    pointer_to .Lother
    .endr
    pointer_to \label
    .endm
    .macro give field, argument
    mov \field(%rax), %rcx
    mov 8 * (\argument - 4)(%rbp), %rdx
    mov %rcx, (%rdx)
    .endm
collector_image:
.Lstart:
    .quad 0
    pointer_to .Lheap_list
    pointer_to .Lheap_pointer
.Lheap_pointer: pointer_to .Lheap_object
.Lheap_object:  pointer_to .Lmethods
.Lheap_list:    pointer_to .Lheaps
.Lheaps:        pointer_to .Lfirst_heap
                pointer_to .Lsecond_heap
    variable 0x40, .Lheaps_in_use
    .long 1
    variable 0x48, .Lsuspended
    variable 0x4c, .Lcollecting
    variable 0x50, .Lrunning
    variable 0x54, .Lturn
    variable 0x58, .Lended_last
    variable 0x60, .Lhard_limit
    variable 0x68, .Lphysical
    variable 0x70, .Lbackground_count
    variable 0x80, .Lfirst_heap
    variable 0xc0, .Lsecond_heap
    variable 0x110, .Lpause_total
    variable 0x120, .Lrecords
    variable 0x500, .Lmethods
    method 12, .Lmemory_info
    method 23, .Lcount
    method 27, .Lallocated
    method 29, .Lmax_generation
    method 38, .Lin_progress
    method 79, .Lpause_duration
    method 81, .Lother
    variable 0x7a0, .Lpause_duration
    imul $10, .Lpause_total(%rip), %rax
    ret
.Lother:
    call .Lmax_generation
    ret
.Lmax_generation:
    endbr64
    mov $2, %eax
    ret
.Lcount:
    test %edx, %edx
    je 1f
    mov .Lbackground_count(%rip), %eax
    ret
1:  mov .Lheap_list(%rip), %rax
    mov (%rax), %rax
    movslq %esi, %rcx
    mov 16(%rax,%rcx,8), %eax
    ret
.Lallocated:
    movslq .Lheaps_in_use(%rip), %rsi
    mov .Lheap_list(%rip), %rdx
    xor %eax, %eax
    xor %ecx, %ecx
1:  mov (%rdx,%rcx,8), %rdi
    add (%rdi), %rax
    add 8(%rdi), %rax
    inc %rcx
    cmp %rsi, %rcx
    jl 1b
    ret
.Lin_progress:
    mov %fs:0x28, %rcx
    push %rcx
    cmpl $0, .Lsuspended(%rip)
    setne %al
    xor $1, %sil
    or %al, %sil
    jne 1f
    cmpl $0, .Lcollecting(%rip)
    setne %al
1:  pop %rcx
    cmp %fs:0x28, %rcx
    jne .Lother
    ret
.Lmemory_info:
    push %rbp
    mov %rsp, %rbp
    mov 0x68(%rbp), %edi
    lea -1(%rdi), %eax
    test %edi, %edi
    jne 1f
    movzbl .Lended_last(%rip), %eax
    shl $1, %eax
1:  cmp $2, %eax
    jb 2f
    mov .Lturn(%rip), %edi
    xor %eax, %eax
    test %edi, %edi
    sete %al
    cmpl $0, .Lrunning(%rip)
    cmove %edi, %eax
    add $2, %eax
2:  imul $248, %rax, %rax
    lea .Lrecords(%rip), %rdi
    add %rdi, %rax
    mov .Lphysical(%rip), %rdi
    cvtsi2sd %rdi, %xmm0
    cvttsd2si %xmm0, %rcx
    ucomisd %xmm1, %xmm0
    cmovae %rdi, %rcx
    mov %rcx, (%rsi)
    mov .Lhard_limit(%rip), %rcx
    test %rcx, %rcx
    cmove %rdi, %rcx
    mov %rcx, (%rdx)
    mov 224(%rax), %rcx
    mov %rcx, (%r8)
    mov 232(%rax), %rcx
    mov %rcx, (%r9)
    give 8, 6
    give 0, 10
    movzbl 244(%rax), %ecx
    mov 0x38(%rbp), %rdx
    mov %ecx, (%rdx)
    mov 208(%rax), %rcx
    mov 0x58(%rbp), %rdx
    mov %rcx, 144(%rdx)
    imul $10, 40(%rax), %rcx
    mov 0x60(%rbp), %rdx
    mov %rcx, (%rdx)
    pop %rbp
    ret
    .org .Lstart + 0xa00
    .popsection
)");
extern "C" const char collector_image[0xa00];
#else
inline constexpr char collector_image[0xa00]{};
#endif

namespace testing {

struct CollectorImage {
    /// Offsets in the image. A heap has two counters of allocated bytes, and then three of collections.
    static constexpr std::size_t heap_pointer = 0x18, suspended = 0x48, hard_limit = 0x60,
                                 physical_memory = 0x68, first_heap = 0x80, second_heap = 0xc0,
                                 pause_total = 0x110, records = 0x120, methods = 0x500, pause_factor = 0x7a7;

    std::string bytes{collector_image, sizeof collector_image};

    template <typename Plain>
    void set(std::size_t offset, const Plain& value) {
        std::memcpy(&bytes.at(offset), &value, sizeof value);
    }
};

}  // namespace testing
