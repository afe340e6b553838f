# Each example checks its own answer, so each is a test. They look for their .cl files in the working directory.
example_programs = [
  'advice',
  'demo',
  'flags',
  'managed',
  'mapped',
  'mirror',
  'oversubscribed',
  'profiled',
  'resident',
  'saxpy',
  'streams',
  'stream_file',
]

foreach name : example_programs
  program = executable(name, name + '.c', dependencies: [ferry_dep, cc.find_library('m', required: false)])
  args = name == 'profiled' ? ['--quick'] : []
  test(name, program, args: args, suite: 'examples', workdir: meson.current_source_dir(), env: test_environment, timeout: 600)
endforeach

subdir('heat')
