-- A party is saved as JSON and loaded again.
local escapes = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n" }
local unescapes = { n = "\n" }

local function write(value, out)
  local kind = type(value)
  if kind == "string" then
    out[#out + 1] = '"' .. value:gsub('["\\\n]', escapes) .. '"'
  elseif kind ~= "table" then
    out[#out + 1] = tostring(value)
  elseif value[1] ~= nil then
    for i, item in ipairs(value) do
      out[#out + 1] = i == 1 and "[" or ","
      write(item, out)
    end
    out[#out + 1] = "]"
  else
    local before = "{"
    for key, item in pairs(value) do
      out[#out + 1] = before
      write(key, out)
      out[#out + 1] = ":"
      write(item, out)
      before = ","
    end
    out[#out + 1] = "}"
  end
  return out
end

local function read(text, at)
  local first = text:byte(at)
  if first == 34 then
    local last, escaped = at + 1, false
    while text:byte(last) ~= 34 do
      if text:byte(last) == 92 then last, escaped = last + 1, true end
      last = last + 1
    end
    local value = text:sub(at + 1, last - 1)
    return escaped and value:gsub("\\(.)", function(c) return unescapes[c] or c end) or value, last + 1
  elseif first == 91 or first == 123 then
    local value = {}
    repeat
      local key = #value + 1
      if first == 123 then key, at = read(text, at + 1) end
      value[key], at = read(text, at + 1)
    until text:byte(at) ~= 44
    return value, at + 1
  elseif first == 116 then
    return true, at + 4
  elseif first == 102 then
    return false, at + 5
  end
  local last = at + 1
  while text:byte(last) >= 48 and text:byte(last) <= 57 do last = last + 1 end
  return tonumber(text:sub(at, last - 1)), last
end

local party, total = {}, 0
for i = 0, 19 do
  local items, stats = { "sword", "rope", "potion " .. i }, { i, i * 37, 0 - i, 1000 }
  party[i + 1] = { name = "hero " .. i, level = i, alive = i % 3 ~= 0, items = items, stats = stats }
end
for round = 0, 2999 do
  local text = table.concat(write(party, {}))
  party = read(text, 1)
  party[round % 20 + 1].level = party[round % 20 + 1].level + 1
  total = total + #text + party[8].level
end
print(total)
