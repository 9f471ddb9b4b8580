# Fails if a file includes a folder that it may not, or names a scheduler or a framework outside
# that one's folder. Run with: cmake -DROOT=DIR -P CheckLayers.cmake
cmake_minimum_required(VERSION 3.25)

# What each generic layer may include. Other schedulers, the autoscalers and `explain` borrow
# kube-scheduler's filters and scores, so those count as core.
set(may_base base)
set(may_models ${may_base} models)
set(may_document ${may_models} document)
set(may_scheduler/core ${may_models} scheduler/core)
set(may_sim ${may_scheduler/core} scheduler/kube/placement sim)
set(may_import ${may_document} scheduler/core import)
set(may_analysis ${may_sim} ${may_import} analysis)
set(may_planner ${may_sim} planner)
set(may_report ${may_analysis} planner report)
set(may_cli ${may_report} cli)
set(generic base models document scheduler/core sim import analysis planner report cli)

# Sets `result` to the folders in `parent`, as paths from the root.
function(folders_in parent result)
  file(GLOB entries LIST_DIRECTORIES true RELATIVE ${ROOT} ${ROOT}/${parent}/*)
  list(FILTER entries EXCLUDE REGEX "\\.|^scheduler/core$")
  set(${result} ${entries} PARENT_SCOPE)
endfunction()

# Sets `result` to a pattern for the names of those folders. kube-scheduler and batch Jobs are
# Kubernetes' own, so any file may name them.
function(pattern_for folders result)
  list(TRANSFORM folders REPLACE ".*/" "")
  list(REMOVE_ITEM folders kube batch_job)
  list(TRANSFORM folders REPLACE "_" "[-_]?")
  list(JOIN folders "|" names)
  set(${result} "(^|[^a-z])k?(${names})s?([^a-z]|$)" PARENT_SCOPE)
endfunction()

function(check folder allowed forbidden_names)
  file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${folder}/*.cpp ${ROOT}/${folder}/*.hpp)
  if(NOT files)
    message(SEND_ERROR "${folder}/ has no sources")
  endif()
  list(JOIN allowed "|" allowed)
  foreach(file IN LISTS files)
    file(STRINGS ${ROOT}/${file} includes REGEX "^#include \"")
    list(FILTER includes EXCLUDE REGEX "^#include \"(${allowed})[/.]")
    foreach(include IN LISTS includes)
      message(SEND_ERROR "${file}: ${folder}/ may not use ${include}")
    endforeach()

    # The examples of --help name the files in scenarios/.
    if(NOT forbidden_names OR file STREQUAL "cli/commands/commands.cpp")
      continue()
    endif()
    file(READ ${ROOT}/${file} text)
    # The words of a name in CamelCase are parted, and then joined again if a name has two.
    string(REGEX REPLACE "([a-z])([A-Z][a-z]+)" "\\1 \\2" parted "${text}")
    string(REGEX REPLACE "([A-Z][a-z]+[A-Z][a-z]+)([A-Z])" " \\1 \\2" paired "${text}")
    string(TOLOWER "${text} ${parted} ${paired}" text)
    if(text MATCHES "${forbidden_names}")
      message(SEND_ERROR "${file} names ${CMAKE_MATCH_2}; ask its plugin instead")
    endif()
  endforeach()
endfunction()

folders_in(scheduler schedulers)
folders_in(frameworks frameworks)

pattern_for("${schedulers};${frameworks};tron;pytorch" any_name)
foreach(folder IN LISTS generic)
  check(${folder} "${may_${folder}}" "${any_name}")
endforeach()

# A scheduler may build on kube-scheduler, and knows no other. Their settings use FIFO as a plain word.
foreach(folder IN LISTS schedulers)
  set(others ${schedulers})
  list(REMOVE_ITEM others ${folder} scheduler/fifo)
  pattern_for("${others}" other_names)
  check(${folder} "${may_report};scheduler/kube;${folder}" "${other_names}")
endforeach()

# Operators write the schedulers' labels and start each other's jobs, so a framework may name both.
check(frameworks "${may_import};frameworks;scheduler/[a-z_]+/plugin" "")
check(registry "${may_import};frameworks;scheduler" "")
