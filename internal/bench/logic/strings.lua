-- A log of events is written, joined, split and read back: building and taking apart text.
local NAMES = { "goblin", "knight", "bat", "necromancer", "slime", "ogre", "wisp" }
local VERBS = { "hits", "heals", "burns", "misses" }

local seed = 1

local function random(limit)
  seed = seed * 16807 % 2147483647
  return seed % limit
end

local function split(text, separator)
  local pieces, start = {}, 1
  while true do
    local at = text:find(separator, start, true)
    if not at then break end
    pieces[#pieces + 1] = text:sub(start, at - 1)
    start = at + #separator
  end
  pieces[#pieces + 1] = text:sub(start)
  return pieces
end

local total = 0
for _ = 1, 2500 do
  local lines = {}
  for i = 1, 1000 do
    lines[i] = NAMES[random(7) + 1] .. " " .. VERBS[random(4) + 1] .. " " .. NAMES[random(7) + 1] .. " " .. random(5000)
  end
  for _, line in ipairs(split(table.concat(lines, "\n"), "\n")) do
    local words = split(line, " ")
    if words[2] == "hits" then total = total + (tonumber(words[4]) or 0) end
    if words[1] == words[3] then total = total + #words[1]:sub(1, 3) end
    if line:find("ogre", 1, true) then total = total + 1 end
  end
end
print(string.format("%d", total))
